# A toolchain with Visual Studio's rules that runs on Debian: clang-cl and lld-link, with Wine's
# headers and import libraries in place of the Windows SDK.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)

file(GLOB llvm_folders /usr/lib/llvm-*/bin)
find_program(CMAKE_C_COMPILER clang-cl HINTS ${llvm_folders} REQUIRED)

# -pedantic and -Wvla refuse the GNU extensions that clang-cl takes and Microsoft's compiler lacks.
string(JOIN " " CMAKE_C_FLAGS_INIT /WX /clang:-pedantic -Wvla -Wno-language-extension-token
       /D_UCRT /Zl /GS- "/FI\"${CMAKE_CURRENT_LIST_DIR}/wine_gaps.h\""
       /imsvc/usr/include/wine/wine/msvcrt /imsvc/usr/include/wine/wine/windows)

set(imports "${CMAKE_BINARY_DIR}/wine-imports")
file(MAKE_DIRECTORY "${imports}")
foreach(name ucrtbase winecrt0 ntdll kernel32 shell32)
  file(CREATE_LINK /usr/lib/x86_64-linux-gnu/wine/x86_64-windows/lib${name}.a
       "${imports}/${name}.lib" SYMBOLIC)
endforeach()
set(CMAKE_C_STANDARD_LIBRARIES "ucrtbase.lib winecrt0.lib ntdll.lib kernel32.lib" CACHE STRING "")
set(link_flags "/manifest:no /nodefaultlib /libpath:\"${imports}\"")
string(APPEND link_flags " /alternatename:__imp_atexit=__imp__crt_atexit")
set(CMAKE_EXE_LINKER_FLAGS_INIT "${link_flags}")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${link_flags} /entry:DllMainCRTStartup")
