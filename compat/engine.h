// A spvmend context whose messages go to a host's consumer.
#ifndef SPVMEND_COMPAT_ENGINE_H
#define SPVMEND_COMPAT_ENGINE_H

#include "spvmend.h"

#include <spirv-tools/libspirv.hpp>

#include <memory>
#include <string>
#include <vector>

namespace spvmend
{

// An error of this library's own. The consumer may be empty.
void report_error(const spvtools::MessageConsumer &consumer, const char *code,
                  const std::string &text);

// Messages wait until spvmend has returned, because a consumer may throw.
class Engine
{
  public:
    explicit Engine(const spvtools::MessageConsumer &consumer);
    Engine(const Engine &) = delete;
    Engine &operator=(const Engine &) = delete;

    bool add_flags(const std::vector<std::string> &flags);
    bool run(const uint32_t *words, size_t count);

    spvmend_context *context() const
    {
        return context_.get();
    }

    // The listings of --print-all, and then the table of --time-report as one piece.
    const std::vector<std::string> &log() const
    {
        return log_;
    }

  private:
    struct Message {
        spv_message_level_t level;
        std::string text;
    };

    static void take_diagnostic(void *engine, const spvmend_diagnostic *diagnostic);
    static void take_log(void *engine, const char *text);
    bool deliver(spvmend_status status);

    const spvtools::MessageConsumer &consumer_;
    std::unique_ptr<spvmend_context, void (*)(spvmend_context *)> context_;
    std::vector<Message> messages_;
    std::vector<std::string> log_;
    bool is_out_of_memory_ = false;
};

} // namespace spvmend

#endif
