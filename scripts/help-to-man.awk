# usage: spvmend --help | awk -f help-to-man.awk - PAGE
# Copies PAGE, with the flags of the help text in place of the line that says where they go.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\\\-", text)
    return "\\&" text "\n"
}

NR == FNR && /^[A-Z].*:$/ {
    in_flags = 1
    flags = flags ".SS " substr($0, 1, length($0) - 1) "\n"
    next
}

NR == FNR && in_flags && /^  -/ {
    name = $1 == "-o" ? $1 " " $2 : $1
    flags = flags ".TP\n.B " roff(name)
    $0 = substr($0, length(name) + 3)
}

NR == FNR {
    sub(/^ +/, "")
    if (in_flags && $0 != "")
        flags = flags roff($0)
    next
}

/^\.\\" The flags go here/ { printf "%s", flags; next }

{ print }
