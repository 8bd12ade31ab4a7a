#include "engine.h"

#include <new>

namespace spvmend
{
namespace
{

// DXC and shaderc show only a message's text, so the place and the notes must be part of that.
std::string text_of(const spvmend_diagnostic &diagnostic)
{
    std::vector<char> text(spvmend_format_diagnostic(&diagnostic, nullptr, false, nullptr, 0) + 1);
    spvmend_format_diagnostic(&diagnostic, nullptr, false, text.data(), text.size());
    return text.data();
}

void send(const spvtools::MessageConsumer &consumer, spv_message_level_t level, std::string text)
{
    // Hosts end the line themselves.
    text.erase(text.find_last_not_of('\n') + 1);
    if (consumer)
        consumer(level, "", spv_position_t{}, text.c_str());
}

} // namespace

void report_error(const spvtools::MessageConsumer &consumer, const char *code,
                  const std::string &text)
{
    spvmend_diagnostic diagnostic = {};
    diagnostic.severity = SPVMEND_SEVERITY_ERROR;
    diagnostic.code = code;
    diagnostic.message = text.c_str();
    send(consumer, SPV_MSG_ERROR, text_of(diagnostic));
}

Engine::Engine(const spvtools::MessageConsumer &consumer)
    : consumer_(consumer), context_(spvmend_create(nullptr), spvmend_destroy)
{
    if (!context_)
        throw std::bad_alloc();
    spvmend_set_diagnostic_callback(context(), take_diagnostic, this);
    spvmend_set_log_callback(context(), take_log, this);
}

void Engine::take_diagnostic(void *engine, const spvmend_diagnostic *diagnostic)
{
    auto *self = static_cast<Engine *>(engine);
    try {
        bool is_error = diagnostic->severity == SPVMEND_SEVERITY_ERROR;
        if (diagnostic->severity != SPVMEND_SEVERITY_NOTE || self->messages_.empty())
            self->messages_.push_back({is_error ? SPV_MSG_ERROR : SPV_MSG_WARNING, ""});
        self->messages_.back().text += text_of(*diagnostic);
    } catch (const std::bad_alloc &) {
        self->is_out_of_memory_ = true;
    }
}

void Engine::take_log(void *engine, const char *text)
{
    auto *self = static_cast<Engine *>(engine);
    try {
        self->log_.emplace_back(text);
    } catch (const std::bad_alloc &) {
        self->is_out_of_memory_ = true;
    }
}

bool Engine::deliver(spvmend_status status)
{
    if (is_out_of_memory_)
        throw std::bad_alloc();
    for (const Message &message : messages_)
        send(consumer_, message.level, message.text);
    messages_.clear();
    return status == SPVMEND_OK;
}

bool Engine::add_flags(const std::vector<std::string> &flags)
{
    std::vector<const char *> pointers;
    pointers.reserve(flags.size());
    for (const std::string &flag : flags)
        pointers.push_back(flag.c_str());
    return deliver(spvmend_add_flags(context(), pointers.data(), pointers.size()));
}

bool Engine::run(const uint32_t *words, size_t count)
{
    return deliver(spvmend_run(context(), words, count * sizeof *words));
}

} // namespace spvmend
