#include "debug/time/cursor.h"

namespace dpucheck::debug {

void Cursor::restore(const Checkpoint& checkpoint) {
    if (!checkpoint.state)
        machine_.reset();
    else
        (machine_ ? *machine_ : allocate(checkpoint.view().chip())).restore(*checkpoint.state);
    decoder_ = checkpoint.decoder;
    decoder_.handOver(*this, machine_.get());
    executable_ = checkpoint.executable;
}

void Cursor::setWatcher(engine::Watcher* watcher) {
    watcher_ = watcher;
    if (machine_)
        machine_->setWatcher(watcher);
}

bool Cursor::feed(std::span<const std::byte> bytes) {
    decoder_.feed(bytes);
    return true;
}

engine::Machine& Cursor::allocate(const dpu::Chip& chip) {
    machine_ = std::make_unique<engine::Machine>(chip, options_, static_cast<engine::Observer&>(*this));
    machine_->setWatcher(watcher_);
    executable_ = nullptr;
    return *machine_;
}

void Cursor::load(const adapters::LoadedCode& code) {
    const check::ProgramFinder::Result found = finder_.find(trace_, code);
    if (const rules::Problem* problem = std::get_if<rules::Problem>(&found))
        throw base::Error(problem->message);
    executable_ = std::get<const check::Executable*>(found);
    machine_->load(*executable_->program, executable_->evidence, executable_->config->allocators);
}

} // namespace dpucheck::debug
