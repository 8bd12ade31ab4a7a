/* Reading files, and the temporary folder that DXC writes into. */
#include "dxc/command.h"

#include "os/os.h"
#include "support/text.h"
#include "text/wide.h"

#include <errno.h>
#include <stdlib.h>

enum { LARGEST_FILE = 1 << 30 };

Bytes read_whole_file(Command *command, const char *path)
{
    size_t size = 0;
    char *bytes = os_read_file(path, LARGEST_FILE, &size);
    if (!bytes)
        give_up(command, "cannot-read", "cannot read '%s': %s", path, strerror(errno));
    Bytes copy = {arena_text(command->arena, bytes, size), size};
    free(bytes);
    return copy;
}

/* PowerShell and MSBuild write UTF-16, with a byte-order mark. */
const char *read_text_file(Command *command, const char *path)
{
    Bytes file = read_whole_file(command, path);
    const unsigned char *bytes = (const unsigned char *)file.bytes;
    bool is_big_endian = starts_with(file.bytes, "\xfe\xff");
    if (is_big_endian || starts_with(file.bytes, "\xff\xfe")) {
        size_t count = file.size / 2 - 1;
        wchar_t *wide = arena_array(command->arena, wchar_t, count + 1);
        for (size_t i = 0; i < count; i++)
            wide[i] =
                (wchar_t)(bytes[2 * i + 2 + is_big_endian] | bytes[2 * i + 3 - is_big_endian] << 8);
        if (wcslen(wide) == count && file.size % 2 == 0)
            return utf8_from_wide(command->arena, wide);
    } else if (strlen(file.bytes) == file.size) {
        return file.bytes + (starts_with(file.bytes, "\xef\xbb\xbf") ? 3 : 0);
    }
    give_up(command, "not-text", "'%s' is not UTF-8 text; save it in that encoding", path);
}

const char *temporary_file(Command *command, const char *name)
{
    if (!command->folder)
        command->folder = os_make_temp_folder("spvmend-dxc-");
    if (!command->folder)
        give_up(command, "cannot-write", "cannot make a temporary folder: %s", strerror(errno));
    return arena_format(command->arena, "%s/%s", command->folder, name);
}

const char *adopt_text(Command *command, char *text)
{
    const char *copy = text ? arena_text(command->arena, text, strlen(text)) : "";
    free(text);
    return copy;
}
