/* Stands in for dxc.exe. Given NAME.hlsl and -Fo, it replays the NAME.spv beside that source. */
#include <wchar.h>

#ifdef _WIN32
#include <windows.h>

int wmain(int count, wchar_t **words)
{
    wchar_t *source = NULL, *output = NULL;
    for (int i = 1; i < count; i++) {
        if (wcsstr(words[i], L".hlsl"))
            source = words[i];
        if (wcscmp(words[i], L"-Fo") == 0)
            output = words[i + 1];
    }
    if (!source || !output)
        return 2;
    wcscpy(wcsstr(source, L".hlsl"), L".spv");
    return CopyFileW(source, output, FALSE) ? 0 : 5;
}

#endif
