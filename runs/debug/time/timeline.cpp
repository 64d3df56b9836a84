#include "debug/time/timeline.h"

#include "base/text.h"
#include "check/kept_run.h"
#include "check/trace_replay.h"

namespace dpucheck::debug {
namespace {

constexpr std::uint64_t kNearbyInterval = 1 << 15, kFirstWindow = 1 << 10, kLongestWindow = 1 << 20;
constexpr std::size_t kMostNearby = 4;

struct Scout final : Tape::Player {
    explicit Scout(check::TraceReplay& check) : replay(check) {}
    bool feed(std::span<const std::byte> bytes) override {
        replay.feed(bytes);
        return !replay.failed();
    }
    engine::Machine* machine() override { return replay.machine(); }

    check::TraceReplay& replay;
};

struct Matcher final : engine::Watcher {
    Matcher(const Timeline& played, const Search& wanted, bool takesLast, std::uint64_t& tested)
        : timeline(played), search(wanted), underTest(tested), goesOn(takesLast) {}
    void beforeStep(const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc, const dpu::Step& step,
                    std::uint64_t record) override {
        // Of the tries for a lock, only the one that gets it counts.
        if (step.jumps() && state.code()->op(pc).kind == engine::Op::Kind::Acquire &&
            state.code()->op(pc).successors[1] == pc && !search.seesSpinning)
            return;
        underTest = record;
        if ((goesOn || !found) && search.step && search.step(state, tasklet, pc))
            found = {Found::Outcome::Match, record, tasklet.id};
    }
    void beforeHostWrite(const dpu::Span& span, bool /*isInput*/) override {
        underTest = timeline.position();
        if ((goesOn || !found) && search.hostWrite && search.hostWrite(span))
            found = {Found::Outcome::Match, timeline.position()};
    }

    const Timeline& timeline;
    const Search& search;
    std::uint64_t& underTest;
    bool goesOn;
    Found found;
};

check::CheckOptions withContents(check::CheckOptions options, const Tape& tape) {
    options.contents =
        tape.notes().empty() ? engine::ReplayOptions::Contents::Seen : engine::ReplayOptions::Contents::Complete;
    return options;
}

} // namespace

Timeline::Timeline(std::shared_ptr<const rules::Config> config, check::CheckOptions options,
                   const std::filesystem::path& trace, const std::stop_token& stop, CheckpointLimits limits)
    : config_(std::move(config)), tape_(trace), options_(withContents(std::move(options), tape_)), limits_(limits),
      finder_(config_, options_),
      cursor_(finder_, trace, {.contents = options_.contents}), checkpoints_{cursor_.save()},
      ladder_(limits.interval, limits.budget / 3) {
    scout(trace, stop);
}

void Timeline::scout(const std::filesystem::path& trace, const std::stop_token& stop) {
    check::TraceReplay replay(options_, finder_, trace);
    for (const Tape::Note& note : tape_.notes())
        replay.note(note);
    Scout player(replay);
    try {
        for (std::uint64_t at = 0, next = 0;
             tape_.play(at, next = at + std::min(limits_.interval, kLongestWindow), player); at = next) {
            if (stop.stop_requested())
                replay.stop();
            else if (next % limits_.interval == 0 && replay.machine())
                keep({replay.machine()->save(), replay.decoder(), replay.loaded()});
        }
    } catch (const base::Error& error) {
        replay.fail(error.what());
    }
    end_ = replay.decoder().records();
    executables_ = replay.executables();
    report_ = replay.report();
    if (const std::shared_ptr<const check::KeptRun> run = finder_.runOf(trace)) {
        if (!run->hasItsHostNotes(trace))
            throw base::Error(base::concat(adapters::hostNotesOf(trace).filename().string(),
                                           ", with the data that the host sent, is missing or not as the run kept it; "
                                           "run the program again"));
        keptSources_ = run->entryOf(trace) ? run->sources() : nullptr;
        run->amend(trace, report_);
        if (run->speaksFor(trace))
            report_.absorb({.problems = run->problems(finder_.project())});
    }
    std::ranges::move(finder_.problems(), std::back_inserter(report_.problems));
    report_.silencers.clear();
    report_.conclude();
}

void Timeline::keep(Checkpoint checkpoint) {
    footprint_ += checkpoint.view().footprint();
    checkpoints_.push_back(std::move(checkpoint));
    while (footprint_ > limits_.budget && checkpoints_.size() > 2) {
        limits_.interval *= 2;
        std::erase_if(checkpoints_, [&](const Checkpoint& one) { return one.record() % limits_.interval != 0; });
        footprint_ = 0;
        for (const Checkpoint& kept : checkpoints_)
            footprint_ += kept.state ? kept.view().footprint() : 0;
    }
}

rules::Location Timeline::hostLineAt(std::uint64_t record) const {
    const Tape::Note* note = tape_.callAt(record);
    return note && note->stack ? sources().locate(note->stack->line(), keptSources_.get()) : rules::Location();
}

std::vector<Checkpoint>::const_iterator Timeline::checkpointAt(std::uint64_t record) const {
    return std::ranges::upper_bound(checkpoints_, record, {}, &Checkpoint::record) - 1;
}

void Timeline::playTo(std::uint64_t record) {
    const auto next = checkpointAt(record) + 1;
    const Checkpoint& alike = next != checkpoints_.end() ? *next : !nearby_.empty() ? nearby_.back() : next[-1];
    isCursorSound_ = false;
    if (!tape_.play(position(), record, cursor_, alike.state.get()))
        throw base::Error("the trace has changed since it was opened; start the debugger again");
    isCursorSound_ = true;
}

void Timeline::seek(std::uint64_t record) {
    record = std::min(record, end_);
    const Checkpoint* start = &*checkpointAt(record);
    ladder_.aim(start->record(), record);
    start = ladder_.top() ? &ladder_.top()->state : start;
    for (const Checkpoint& other : nearby_)
        if (other.record() <= record && other.record() > start->record())
            start = &other;
    if (!isCursorSound_ || position() > record || position() < start->record())
        cursor_.restore(*start);
    for (std::uint64_t stop = 0; (stop = ladder_.nextStop(position(), record)) != record;) {
        playTo(stop);
        if (Checkpoint rung = cursor_.save(); rung.state)
            ladder_.add({stop, rung.view().footprint(), std::move(rung)});
    }
    if (const std::uint64_t near = record - record % kNearbyInterval; near > position()) {
        playTo(near);
        if (nearby_.size() == kMostNearby)
            nearby_.pop_front();
        nearby_.push_back(cursor_.save());
    }
    playTo(record);
}

void Timeline::watch(std::uint64_t from, std::uint64_t to, engine::Watcher& watcher) {
    seek(from);
    const auto unwatch = [](Cursor* cursor) { cursor->setWatcher(nullptr); };
    const std::unique_ptr<Cursor, decltype(unwatch)> watched(&cursor_, unwatch);
    cursor_.setWatcher(&watcher);
    playTo(std::min(to, end_));
}

bool Timeline::canSkip(const Search& search, std::vector<Checkpoint>::const_iterator first) const {
    const auto next = first + 1;
    if (!search.candidates || next == checkpoints_.end() || !first->executable ||
        first->view().code() != next->view().code())
        return false;
    return std::ranges::all_of(search.candidates(*first->executable), [&](dpu::Pc pc) {
        return first->view().timesExecuted(pc) == next->view().timesExecuted(pc);
    });
}

Found Timeline::findFirst(const Search& search, std::uint64_t from, std::uint64_t to, const std::stop_token& stop) {
    to = std::min(to, end_);
    for (std::uint64_t window = kFirstWindow; from < to; window = std::min(4 * window, kLongestWindow)) {
        if (stop.stop_requested())
            return {Found::Outcome::Interrupted, from};
        const auto first = checkpointAt(from);
        const std::uint64_t limit = first + 1 == checkpoints_.end() ? to : std::min(to, first[1].record());
        if (canSkip(search, first)) {
            from = limit;
            if (search.afterGap)
                search.afterGap();
            continue;
        }
        Matcher matcher(*this, search, false, underTest_);
        const std::uint64_t next = std::min(limit, from + window);
        watch(std::exchange(from, next), next, matcher);
        if (matcher.found)
            return matcher.found;
    }
    return {Found::Outcome::Limit, to};
}

Found Timeline::findLast(const Search& search, std::uint64_t from, std::uint64_t to, const std::stop_token& stop) {
    to = std::min(to, end_);
    for (std::uint64_t window = kNearbyInterval; from < to; window = std::min(32 * window, 8 * kLongestWindow)) {
        if (stop.stop_requested())
            return {Found::Outcome::Interrupted, to};
        const auto first = checkpointAt(to - 1);
        const std::uint64_t limit = std::max(from, first->record());
        if (canSkip(search, first)) {
            to = limit;
            continue;
        }
        if (search.afterGap)
            search.afterGap();
        Matcher matcher(*this, search, true, underTest_);
        const std::uint64_t begin = std::max(limit, (to - 1) - (to - 1) % window);
        watch(begin, std::exchange(to, begin), matcher);
        if (matcher.found)
            return matcher.found;
    }
    return {Found::Outcome::Limit, from};
}

} // namespace dpucheck::debug
