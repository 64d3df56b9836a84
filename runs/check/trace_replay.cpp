#include "check/trace_replay.h"

#include "base/error.h"
#include "check/problems.h"
#include "check/profiling.h"
#include "check/trace_names.h"
#include "rules/fields/host_trail.h"

#include <algorithm>

namespace dpucheck::check {
namespace {

/// Passes through the decoder, which would add a record's index to an Error.
struct NoProgram : std::exception {
    explicit NoProgram(rules::Problem why) : problem(std::move(why)) {}
    rules::Problem problem;
};

} // namespace

TraceReplay::TraceReplay(const CheckOptions& options, ProgramFinder& finder, const std::filesystem::path& trace)
    : options_(options), finder_(finder), trace_(trace), name_(traceDisplayName(finder.project(), trace)),
      judge_(*finder.configs().ofProject(), dpuNameOf(trace),
             [this](const engine::Program& program, std::uint32_t file) {
                 const Executable& executable = *executables_.at(&program);
                 return executable.nameInConfig(executable.sources.displayPath(file));
             }),
      decoder_(*this) {}

template <typename Work>
void TraceReplay::guarded(const Work& work) {
    if (failed())
        return;
    try {
        work();
    } catch (const NoProgram& missing) {
        failure_ = missing.problem;
        failure_->file = name_;
    } catch (const base::Error& error) {
        fail(error.what());
    } catch (const std::bad_alloc&) {
        runOutOfMemory();
    }
}

void TraceReplay::feed(std::span<const std::byte> bytes) {
    const std::uint64_t start = std::exchange(bytes_, bytes_ + bytes.size());
    const auto play = [&](std::uint64_t from, std::uint64_t to) {
        if (from != to)
            feedRecords(bytes.subspan(from - start, to - from));
        return true;
    };
    auto next = notes_.begin();
    adapters::playWithNotes(start, bytes_, next, notes_.end(), 0, play, std::bind_front(&TraceReplay::take, this));
    notes_.erase(notes_.begin(), next);
}

void TraceReplay::feedRecords(std::span<const std::byte> bytes) {
    // A run that cannot be checked is bounded all the same.
    if (failed() && options_.maxInstructions != 0) {
        unchecked_ += bytes.size() / sizeof(dpu::Step);
        overLimit_ |= instructions() + unchecked_ > options_.maxInstructions;
    }
    guarded([&] { options_.maxInstructions == 0 ? decoder_.feed(bytes) : feedUpToLimit(bytes); });
}

void TraceReplay::note(adapters::HostNote note) {
    notes_.push_back(std::move(note));
    feed({});
}

void TraceReplay::take(const adapters::HostNote& note) {
    using Kind = adapters::HostNote::Kind;
    if (note.kind <= Kind::Launch && note.stack) {
        judge_.host().noteCall(note.stack);
        if (note.kind == Kind::Launch)
            judge_.host().noteLaunch(note.launch);
        if (note.kind == Kind::CopyTo)
            judge_.host().noteSent(note.span);
        if (machine_)
            machine_->noteHostCall(note.stack);
    } else if (note.kind == Kind::Stray && machine_ && note.buffer) {
        machine_->expectStray({note.span, *note.buffer, note.stack});
    } else if (note.kind == Kind::Spins) {
        skippedSpins_[note.span.begin] += note.count;
    } else if (note.kind == Kind::Stop && machine_) {
        guarded([&] { machine_->reportStop(note.record); });
    } else if ((note.kind == Kind::FetchDiffers || note.kind == Kind::HostFails) && machine_) {
        engine::RerunEvent event;
        event.seed = note.seed;
        event.failure = note.failure;
        guarded([&] { machine_->reportRerun(event, note.span, note.record); });
    }
}

TraceCheck::Progress TraceReplay::progress() const {
    return {instructions(), machine_ ? machine_->launch() : 0, judge_.revision()};
}

std::vector<rules::Finding> TraceReplay::findings() const {
    rules::Report merged;
    merged.absorb(judged());
    return std::move(merged.findings);
}

/// Stops at the same instruction however the bytes are cut.
void TraceReplay::feedUpToLimit(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const std::uint64_t steps =
            std::clamp<std::uint64_t>(options_.maxInstructions - instructions(), 1, bytes.size());
        const std::size_t taken = std::min<std::size_t>(steps * sizeof(dpu::Step), bytes.size());
        decoder_.feed(bytes.first(taken));
        bytes = bytes.subspan(taken);
        const bool wantsMore = machine_ && machine_->state() == engine::Machine::State::Running;
        overLimit_ =
            instructions() > options_.maxInstructions || (instructions() == options_.maxInstructions && wantsMore);
        if (overLimit_) {
            if (machine_)
                machine_->reportStop(decoder_.records());
            failure_ = problem::stoppedAtLimit(name_, options_.maxInstructions);
            return;
        }
    }
}

std::uint64_t TraceReplay::instructions() const {
    return earlierInstructions_ + (machine_ ? machine_->instructions() : 0);
}

TraceCheck::Standing TraceReplay::standing() const {
    if (failed() || !machine_)
        return overLimit_ ? Standing::OverLimit : Standing::Sound;
    if (decoder_.spins())
        return Standing::Spinning;
    if (machine_->hasLostTrack())
        return Standing::Lost;
    const engine::Machine::State state = machine_->state();
    return state == engine::Machine::State::Faulted || state == engine::Machine::State::Deadlocked ? Standing::Aborted
                                                                                                   : Standing::Sound;
}

void TraceReplay::fail(std::string message) {
    if (!failed())
        failure_ = problem::unusableTrace(name_, std::move(message));
}

void TraceReplay::runOutOfMemory() {
    earlierInstructions_ = instructions();
    machine_.reset(); // That makes room to report what was found.
    loaded_ = nullptr;
    fail(base::messageOf(std::bad_alloc()));
}

void TraceReplay::stop() {
    if (!failed())
        failure_ = problem::stoppedInTrace(name_, rules::Problem::Kind::Unchecked);
}

engine::Machine& TraceReplay::allocate(const dpu::Chip& chip) {
    if (machine_) {
        earlierInstructions_ += machine_->instructions();
        if (machine_->state() == engine::Machine::State::Running || machine_->inActivity())
            problems_.insert(problem::reallocated(name_, decoder_.records()));
    }
    unload();
    machine_.reset();
    machine_ = std::make_unique<engine::Machine>(
        chip,
        engine::ReplayOptions{.verify = options_.verify, .history = options_.history, .contents = options_.contents},
        judge_);
    return *machine_;
}

void TraceReplay::load(const adapters::LoadedCode& code) {
    const ProgramFinder::Result found = finder_.find(trace_, code);
    if (const rules::Problem* problem = std::get_if<rules::Problem>(&found))
        throw NoProgram(*problem);
    const Executable& executable = *std::get<const Executable*>(found);
    const bool isNew = executables_.emplace(executable.program.get(), &executable).second;
    if (const std::string& damage = executable.program->debugDamage; isNew && !damage.empty())
        problems_.insert(problem::damagedDebugInfo(finder_.project().display(executable.path), damage));
    else if (isNew && !executable.program->hasDebugInfo)
        problems_.insert(problem::noDebugInfo(finder_.project().display(executable.path)));
    for (const engine::OwnAllocator& own : executable.config->allocators)
        for (const std::string& function : {own.function, own.free, own.reset})
            if (isNew && executable.program->isInlined(function))
                problems_.insert(problem::inlinedAllocator(finder_.project().display(executable.path), function));
    unload();
    finder_.loads().load(executable, *machine_, judge_);
    loaded_ = &executable;
}

std::vector<const Executable*> TraceReplay::executables() const {
    std::vector<const Executable*> all;
    all.reserve(executables_.size());
    for (const auto& [program, executable] : executables_)
        all.push_back(executable);
    return all;
}

void TraceReplay::noteWhatRan() {
    if (!loaded_)
        return;
    noteCommentsRun(*loaded_, *machine_, commentsRun_);
    problems_.merge(loaded_->sources.problemsOfUnjudged(machine_->unjudged()));
}

rules::Profile TraceReplay::profileOfLoaded() const {
    return loaded_ && options_.profile ? Profiler::profileOf(*loaded_, *machine_, dpuNameOf(trace_), skippedSpins_)
                                       : rules::Profile{};
}

void TraceReplay::unload() {
    if (loaded_)
        machine_->finish();
    noteWhatRan();
    earlierProfile_.absorb(profileOfLoaded());
    skippedSpins_.clear();
    loaded_ = nullptr;
}

rules::Report TraceReplay::judged() const {
    rules::Report found;
    Silencing silencing;
    for (const rules::Hit& hit : judge_.hits())
        found.findings.emplace_back(silencing.findingOf(hit, *executables_.at(hit.program))).first.trace = trace_;
    options_.sift(found.findings);
    found.hiders = judge_.hiders();
    for (const auto& [program, executable] : executables_)
        std::ranges::move(silencing.silencersOf(*executable, commentsRun_), std::back_inserter(found.silencers));
    return found;
}

std::optional<rules::Problem> TraceReplay::unfinished() const {
    if (decoder_.records() == 0 && !decoder_.inRecord())
        return problem::emptyTrace(name_);
    const engine::Machine::State state = machine_ ? machine_->state() : engine::Machine::State::Idle;
    // A deadlocked run never ends by itself, so its trace is cut wherever the host was stopped.
    if (state == engine::Machine::State::Deadlocked && !decoder_.inPrelude())
        return std::nullopt;
    const auto cut = [&](problem::Cut where) { return problem::cutTrace(name_, where, decoder_.records()); };
    if (decoder_.inRecord())
        return cut(problem::Cut::InRecord);
    if (decoder_.inPrelude())
        return cut(problem::Cut::InHeader);
    if (decoder_.beforeLoad() || machine_->inActivity())
        return cut(problem::Cut::InSetUp);
    if (state == engine::Machine::State::Running)
        return cut(problem::Cut::InRun);
    return std::nullopt;
}

rules::Report TraceReplay::report() {
    guarded([&] { decoder_.flush(); });
    if (loaded_ && machine_->state() != engine::Machine::State::Running)
        guarded([&] { machine_->finish(); });
    noteWhatRan();
    rules::Report found = judged();
    found.instructions = instructions();
    found.traces = found.instructions != 0 ? 1 : 0;
    found.dpus = {dpuNameOf(trace_)};
    found.profile = profileOfLoaded();
    found.profile.absorb(earlierProfile_);
    found.problems.assign(problems_.begin(), problems_.end());
    if (failure_)
        found.problems.push_back(*failure_);
    else if (const auto why = unfinished())
        found.problems.push_back(*why);

    rules::Report merged; // Several instructions can be one place in the source.
    merged.absorb(std::move(found));
    if (standing() == Standing::Spinning && merged.showsEndlessRun())
        merged.runEndings.insert(problem::deadlockHoldsRun(name_));
    if (standing() == Standing::Lost && merged.showsError())
        merged.runEndings.insert(problem::wildJumpEndsRun(name_));
    return merged;
}

} // namespace dpucheck::check
