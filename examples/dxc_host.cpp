// An engine's shader compiler: DXC's library generates the code, and spvmend does the rest.
//
//     c++ dxc_host.cpp -I"$VULKAN_SDK/include" $(pkg-config --cflags --libs spvmend) -ldxcompiler
//     ./a.out shader.hlsl shader.spv -spirv -T cs_6_6 -fspv-target-env=vulkan1.3
#ifdef _WIN32
#include <atlbase.h>
#endif
#include <dxc/dxcapi.h>
#include <spvmend.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <string>
#include <vector>

namespace
{

void print_diagnostic(void *source_name, const spvmend_diagnostic *diagnostic)
{
    char text[4096];
    spvmend_format_diagnostic(diagnostic, static_cast<const char *>(source_name), false, text,
                              sizeof text);
    std::fputs(text, stderr);
}

// Returns DXC's main result, or null after printing its errors.
CComPtr<IDxcBlob> run_dxc(const std::string &source, std::vector<LPCWSTR> arguments)
{
    CComPtr<IDxcUtils> utils;
    CComPtr<IDxcCompiler3> compiler;
    CComPtr<IDxcIncludeHandler> includes;
    CComPtr<IDxcResult> result;
    DxcBuffer buffer = {source.data(), source.size(), DXC_CP_ACP};
    if (FAILED(DxcCreateInstance(CLSID_DxcUtils, IID_PPV_ARGS(&utils)))
        || FAILED(DxcCreateInstance(CLSID_DxcCompiler, IID_PPV_ARGS(&compiler)))
        || FAILED(utils->CreateDefaultIncludeHandler(&includes))
        || FAILED(compiler->Compile(&buffer, arguments.data(), UINT32(arguments.size()), includes,
                                    IID_PPV_ARGS(&result)))) {
        std::fputs("DXC cannot be run\n", stderr);
        return nullptr;
    }
    CComPtr<IDxcBlobUtf8> messages;
    if (SUCCEEDED(result->GetOutput(DXC_OUT_ERRORS, IID_PPV_ARGS(&messages), nullptr)) && messages)
        std::fputs(messages->GetStringPointer(), stderr);
    HRESULT status = E_FAIL;
    CComPtr<IDxcBlob> object;
    if (SUCCEEDED(result->GetStatus(&status)) && SUCCEEDED(status))
        result->GetResult(&object);
    return object;
}

// An engine whose shaders never say [[vk::combinedImageSampler]] can leave this out.
bool find_combined_samplers(spvmend_context *context, const std::string &source,
                            std::vector<LPCWSTR> arguments)
{
    arguments.push_back(L"-P");
    CComPtr<IDxcBlob> text = run_dxc(source, arguments);
    return text
           && spvmend_scan_dxc_source(context, static_cast<const char *>(text->GetBufferPointer()),
                                      text->GetBufferSize())
                  == SPVMEND_OK;
}

bool write_file(const char *path, const void *bytes, size_t size)
{
    std::ofstream file(path, std::ios::binary);
    if (file.write(static_cast<const char *>(bytes), std::streamsize(size)).flush())
        return true;
    std::perror(path);
    return false;
}

bool compile(spvmend_context *context, const std::string &source,
             const std::vector<const char *> &options, const char *output)
{
    const spvmend_dxc_call *call = nullptr;
    if (spvmend_translate_dxc(context, options.data(), options.size(), &call) != SPVMEND_OK)
        return false;
    std::vector<LPCWSTR> arguments(call->wide_arguments, call->wide_arguments + call->count);
    CComPtr<IDxcBlob> object = run_dxc(source, arguments);
    if (!object)
        return false;
    if (!call->needs_run)
        return write_file(output, object->GetBufferPointer(), object->GetBufferSize());

    if (!find_combined_samplers(context, source, arguments)
        || spvmend_run(context, object->GetBufferPointer(), object->GetBufferSize()) != SPVMEND_OK)
        return false;
    size_t count = 0;
    const uint32_t *words = spvmend_words(context, &count);
    return write_file(output, words, count * sizeof *words);
}

} // namespace

int main(int argc, char **argv)
{
    if (argc < 3) {
        std::fputs("usage: dxc_host SOURCE OUTPUT DXC_OPTION...\n", stderr);
        return 1;
    }
    std::ifstream file(argv[1], std::ios::binary);
    if (!file) {
        std::perror(argv[1]);
        return 1;
    }
    std::string source(std::istreambuf_iterator<char>(file), {});
    std::vector<const char *> options(argv + 3, argv + argc);
    options.push_back(argv[1]);

    std::unique_ptr<spvmend_context, decltype(&spvmend_destroy)> context(spvmend_create(nullptr),
                                                                         spvmend_destroy);
    spvmend_set_diagnostic_callback(context.get(), print_diagnostic, argv[1]);
    return compile(context.get(), source, options, argv[2]) ? 0 : 1;
}
