#include "live/live_trace.h"

#include <algorithm>

namespace dpucheck::live {

using Standing = check::TraceCheck::Standing;

void LiveTrace::start() {
    if (check_)
        return;
    if (kept_) {
        copy_ = &kept_->add(name_, isScript_);
        name_ = copy_->name();
    }
    // Named as if it were in the working folder: the private one is gone by the time anyone reads the report.
    check_ = checker_.start(std::filesystem::absolute(name_));
    if (watch_)
        watch_->addDpu();
}

void LiveTrace::feed(std::span<const std::byte> bytes) {
    start();
    check_->feed(bytes);
    bytes_ += bytes.size();
    spun_ |= check_->standing() == Standing::Spinning;
    lost_ |= check_->standing() == Standing::Lost;
    tellWatch();
    if (copy_ && !isScript_)
        copy_->write(bytes);
}

void LiveTrace::note(adapters::HostNote note, const simulator::Parcel* data) {
    start();
    note.record = bytes_ / sizeof(dpu::Step);
    if (copy_) {
        if (note.stack)
            kept_->keepHostSources(*note.stack);
        copy_->write(adapters::script::Note{note, data ? kept_->store(*data) : adapters::StoredPieces()});
    }
    check_->note(std::move(note));
    tellWatch();
}

void LiveTrace::keep(const adapters::script::Entry& entry) {
    start();
    if (copy_)
        copy_->write(entry);
}

void LiveTrace::keepProgram(const simulator::Delivery& program) {
    if (isKept())
        keep(adapters::script::Program{program.path,
                                       kept_->store({dpu::Space::Iram, 0, std::as_bytes(std::span(program.words))})});
}

void LiveTrace::tellWatch() {
    const check::TraceCheck::Progress before = std::exchange(seen_, check_->progress());
    if (!watch_)
        return;
    watch_->addWork(seen_.instructions - before.instructions, seen_.launch);
    if (watch_->wantsFindings() && seen_.hits != before.hits)
        watch_->addFindings(check_->findings());
}

bool LiveTrace::endsRun() const {
    return spun_ || lost_ || isOverLimit() || (watch_ && watch_->hasStoppedOnError());
}

void LiveTrace::addTo(RunTally& tally) {
    if (!check_)
        return;
    rules::Report report = check_->report();
    const bool hasError = report.showsError();
    ++tally.traces;
    tally.spinning |= spun_;
    tally.deadlockShown |= spun_ && report.showsEndlessRun();
    tally.lost |= lost_;
    tally.lossShown |= lost_ && hasError;
    tally.abortShown |= check_->standing() == Standing::Aborted && hasError;
    tally.aborted |= check_->standing() == Standing::Aborted;
    tally.overLimit |= check_->standing() == Standing::OverLimit;
    tally.report.absorb(std::move(report));
    check_.reset();
}

} // namespace dpucheck::live
