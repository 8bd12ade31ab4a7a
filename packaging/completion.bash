# shellcheck shell=bash
# Bash completion for spvmend, spvmend-compare and spvmend-reduce. The flags come from --help.

_spvmend() {
    local word=${COMP_WORDS[COMP_CWORD]} flag='' choices=''

    # Bash splits --flag=value into three words.
    if [[ $word == = ]]; then
        flag=${COMP_WORDS[COMP_CWORD - 1]} word=''
    elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == = ]]; then
        flag=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    case $flag in
    --target-env) choices=$(echo vulkan1.{0..4} vulkan1.1spv1.4 spv1.{0..6} opengl4.5) ;;
    --float-math) choices='strict safe fast' ;;
    --inline) choices='all small needed' ;;
    # The refusal of an empty value lists the codes.
    --trust-dxc) choices=$("$1" --trust-dxc= -o - 2>&1 </dev/null | sed -n 's/,//g; s/.*one of \([-a-z ]*\).*/\1/p') ;;
    --heap-counters) choices='binding adjacent offset: table:' ;;
    --*-heap-stride) choices='8 16 32 64 128 256' ;;
    '') [[ $word == -* ]] && choices=$("$1" --help | sed -n 's/^  \(-[-A-Za-z0-9]*=\{0,1\}\).*/\1/p') ;;
    esac

    # With no match, bash offers file names.
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *[=:] ]]; then
        compopt -o nospace 2>/dev/null
    fi
    return 0
}

complete -o default -F _spvmend spvmend spvmend-compare spvmend-reduce
