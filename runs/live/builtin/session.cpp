#include "live/builtin/session.h"

#include "simulator/host/copies.h"
#include "simulator/host/refusal.h"

namespace dpucheck::live {
namespace {

namespace wire = simulator::wire;
using simulator::Refusal;

void requireFit(const simulator::Image& image, const dpu::Chip& chip) {
    if (image.tasklets > chip.threads)
        throw Refusal(wire::kTooManyTasklets, base::concat("a load of a program with ", image.tasklets,
                                                           " tasklets on a DPU that has ", chip.threads));
    const auto leavesWram = [&](const simulator::Image::Segment& segment) {
        return segment.space == dpu::Space::Wram && segment.address + segment.bytes.size() > chip.wramBytes;
    };
    if (image.words.size() > chip.iramSlots || image.chip.wramBytes > chip.wramBytes ||
        std::ranges::any_of(image.segments, leavesWram))
        throw Refusal(wire::kBadExecutable, "a load of a program that was built for a larger chip than the DPU is");
}

engine::HostCallEvent::Action actionOf(wire::Call call) {
    using enum engine::HostCallEvent::Action;
    switch (call) {
    case wire::kAllocate:
    case wire::kAllocateRanks: return Allocate;
    case wire::kFree: return Free;
    case wire::kLoad: return Load;
    case wire::kFindSymbol: return Symbol;
    case wire::kLaunch: return Launch;
    case wire::kAwait:
    case wire::kPoll: return Wait;
    case wire::kCopyTo:
    case wire::kBroadcast: return CopyTo;
    case wire::kCopyFrom: return CopyFrom;
    case wire::kReadLog: return Log;
    case wire::kRefuse: break;
    }
    return Other;
}

engine::HostCallEvent::Refusal kindOfRefusal(wire::Status status) {
    using enum engine::HostCallEvent::Refusal;
    switch (status) {
    case wire::kCannotAllocate: return Allocation;
    case wire::kInvalidSet: return Set;
    case wire::kNoProgram:
    case wire::kDifferentPrograms:
    case wire::kBadExecutable:
    case wire::kTooManyTasklets: return Program;
    case wire::kUnknownSymbol: return Symbol;
    case wire::kBadWramAccess:
    case wire::kBadIramAccess:
    case wire::kBadMramAccess:
    case wire::kBadSymbolAccess: return Range;
    case wire::kMramBusy:
    case wire::kAlreadyRunning: return Busy;
    case wire::kNoLog: return NoLog;
    default: return Other;
    }
}

/// Keeps the calls of the host's other threads off some DPUs, from when they are idle.
class Reservation {
public:
    Reservation() = default;
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation() { end(); }

    /// All threads go from the last DPU, which ends last, so that none waits for another and each wakes once.
    void begin(std::vector<LiveDpu*> dpus, const Channel& caller) {
        std::ranges::sort(dpus, std::greater(), &LiveDpu::place);
        dpus.erase(std::unique(dpus.begin(), dpus.end()), dpus.end());
        held_.reserve(dpus.size());
        for (LiveDpu* dpu : dpus) {
            dpu->reserve(caller);
            held_.push_back(dpu);
        }
    }
    void end() {
        for (; !held_.empty(); held_.pop_back())
            held_.back()->unreserve();
    }

private:
    std::vector<LiveDpu*> held_;
};

/// One request, from its first byte to its last reply.
class Call {
public:
    Call(const Channel& channel, Simulation& simulation) : channel_(channel), simulation_(simulation) {
        channel.receive(std::as_writable_bytes(std::span(&request_, 1)));
        if (request_.call > wire::kRefuse || request_.dpus > wire::kMostDpus ||
            std::max(request_.nameBytes, request_.callerBytes) > wire::kMostTextBytes ||
            (request_.call == wire::kLoad && request_.size > wire::kMostProgramBytes))
            throw base::Error("the host sent the simulator a damaged request; it may have overwritten its own memory");
        ids_.resize(request_.dpus);
        const std::size_t idBytes = ids_.size() * sizeof ids_[0];
        const std::string rest = channel.receiveText(idBytes + request_.nameBytes + request_.callerBytes);
        rest.copy(reinterpret_cast<char*>(ids_.data()), idBytes);
        name_ = rest.substr(idBytes, request_.nameBytes);
        stack_ = &simulation.stackOf(std::string_view(rest).substr(idBytes + request_.nameBytes));
        line_ = stack_->line();
        if (request_.call == wire::kLoad)
            executable_ = channel.receiveText(request_.size);
    }

    void answer() {
        engine::HostCallEvent event = describe();
        try {
            dpus_ = simulation_.find(ids_);
            carryOut();
        } catch (const Refusal& refusal) {
            event.refusal = kindOfRefusal(refusal.status);
            event.reason = refusal.what();
            event.suggestion = refusal.suggestion;
            reply_.status = refusal.status;
        }
        turn_.end();
        if (request_.call != wire::kPoll || reply_.status != wire::kOk)
            simulation_.host().note(*stack_, event);
        simulation_.heed(dpus_, channel_);
        sendReply();
    }

private:
    engine::HostCallEvent describe() const {
        using Action = engine::HostCallEvent::Action;
        engine::HostCallEvent event;
        event.action = actionOf(static_cast<wire::Call>(request_.call));
        event.dpus = request_.dpus;
        const bool copies = event.action == Action::CopyTo || event.action == Action::CopyFrom;
        if (copies || event.action == Action::Symbol)
            event.symbol = name_;
        event.offset = copies ? request_.offset : 0;
        event.bytes = copies ? request_.size : 0;
        return event;
    }

    void sendReply() {
        reply_.bytes = text_.size();
        channel_.send(std::as_bytes(std::span(&reply_, 1)));
        channel_.send(std::as_bytes(std::span(text_)));
    }

    void carryOut() {
        switch (static_cast<wire::Call>(request_.call)) {
        case wire::kAllocate:
        case wire::kAllocateRanks: return allocate();
        case wire::kFree: return simulation_.release(ids_);
        case wire::kLoad: return load();
        case wire::kFindSymbol: return findSymbol();
        case wire::kLaunch: return launch();
        case wire::kAwait: return awaitOutcome();
        case wire::kPoll: return poll();
        case wire::kCopyTo:
        case wire::kCopyFrom:
        case wire::kBroadcast: return copy();
        case wire::kReadLog: return readLog();
        case wire::kRefuse: throw Refusal(static_cast<wire::Status>(request_.offset & 63), name_);
        }
    }

    bool hasFlag(std::uint32_t flag) const { return (request_.flags & flag) != 0; }
    /// From SDK 2021.1 a call waits for the launch before it.
    bool waitsItsTurn() const { return request_.sdk >= wire::kFirstSdkWithQueues; }
    bool anyRuns() const {
        return std::ranges::any_of(dpus_, [](const LiveDpu* dpu) { return dpu->state() != LiveDpu::State::Idle; });
    }

    void awaitTurn(wire::Status status, std::string_view call) {
        if (!waitsItsTurn() && anyRuns())
            throw Refusal(status, base::concat(call, " while the DPU is running; call dpu_sync first"));
        turn_.begin(dpus_, channel_);
    }

    void awaitOutcome() {
        for (auto dpu = dpus_.rbegin(); dpu != dpus_.rend(); ++dpu)
            (*dpu)->awaitEnd(channel_);
        reply_.status = std::ranges::any_of(dpus_, &LiveDpu::hasFaulted) ? wire::kFault : wire::kOk;
    }

    void allocate() {
        const std::vector<wire::DpuHandle> handles =
            simulation_.allocate(channel_, request_.size, request_.call == wire::kAllocateRanks, name_);
        text_.assign(reinterpret_cast<const char*>(handles.data()), handles.size() * sizeof handles[0]);
    }

    void load() {
        const LoadedProgram& program = simulation_.programs().add(name_.c_str(), std::move(executable_));
        awaitTurn(wire::kAlreadyRunning, "a load");
        for (LiveDpu* dpu : dpus_)
            requireFit(program.image, dpu->chip(&program.image));
        simulation_.forEach(dpus_, [&](LiveDpu& dpu) { dpu.load(program, line_); });
        reply_.values[0] = program.number;
    }

    void findSymbol() {
        const simulator::Symbol symbol =
            simulator::symbolForHost(&simulation_.programs().withNumber(request_.offset).image, name_);
        reply_.values[0] = symbol.address;
        reply_.values[1] = symbol.size;
    }

    void launch() {
        if (!std::ranges::all_of(dpus_, &LiveDpu::program))
            throw Refusal(wire::kNoProgram, "a launch before any program is loaded");
        awaitTurn(wire::kAlreadyRunning, "a launch");
        for (LiveDpu* dpu : dpus_)
            simulation_.launch(*dpu, line_);
        turn_.end();
        if (!hasFlag(wire::kAtOnce))
            awaitOutcome();
    }

    /// It waits a moment, so that a host that polls leaves the cores to the workers.
    void poll() {
        const auto isBusy = [](const LiveDpu* dpu) { return dpu->state() != LiveDpu::State::Idle; };
        if (const auto busy = std::ranges::find_if(dpus_, isBusy); busy != dpus_.end())
            (*busy)->awaitEndBriefly(channel_);
        reply_.values[0] = anyRuns() ? 0 : 1;
        reply_.values[1] = std::ranges::any_of(dpus_, &LiveDpu::hasFaulted) ? 1 : 0;
    }

    dpu::Span spanOn(LiveDpu& dpu) const {
        const LoadedProgram* program = dpu.program();
        const simulator::Symbol symbol = hasFlag(wire::kBySymbol)
                                             ? simulator::Symbol{request_.symbolAddress, request_.symbolSize}
                                             : simulator::symbolForHost(program ? &program->image : nullptr, name_);
        const dpu::Span span = simulator::spanOfCopy(dpu.chip(), symbol, name_, request_.offset, request_.size,
                                                     request_.call != wire::kCopyFrom);
        if (hasFlag(wire::kGathers) && span.space != dpu::Space::Mram)
            throw Refusal(wire::kGatherIsForMram, "a scatter-gather copy of WRAM");
        return span;
    }

    void copy() {
        std::vector<dpu::Span> spans;
        spans.reserve(dpus_.size());
        for (LiveDpu* dpu : dpus_)
            if (spans.emplace_back(spanOn(*dpu)).begin != spans.front().begin)
                throw Refusal(
                    wire::kDifferentPrograms,
                    base::concat("a copy of `", name_, "` on DPUs whose programs have it at different places"));
        if (spans.empty() && request_.call == wire::kBroadcast)
            throw Refusal(wire::kInvalidSet, "a copy to no DPU");
        if (!spans.empty() && (spans.front().space == dpu::Space::Mram || (waitsItsTurn() && !hasFlag(wire::kAtOnce))))
            awaitTurn(wire::kMramBusy, "a copy of MRAM");
        sendReply();
        std::vector<std::byte> bytes(spans.empty() ? 0 : request_.size);
        for (std::size_t index = 0; index < dpus_.size() && !bytes.empty(); ++index) {
            if (request_.call == wire::kCopyFrom) {
                dpus_[index]->read(spans[index], bytes, line_);
                channel_.send(bytes);
                continue;
            }
            if (index == 0 || request_.call == wire::kCopyTo)
                channel_.receive(bytes);
            dpus_[index]->write(spans[index], bytes, line_);
        }
    }

    void readLog() {
        awaitTurn(wire::kMramBusy, "a read of the log");
        if (!dpus_.empty())
            text_ = dpus_.front()->readLog();
    }

    const Channel& channel_;
    Simulation& simulation_;
    wire::Request request_{};
    std::vector<std::uint32_t> ids_;
    std::vector<LiveDpu*> dpus_;
    std::string name_, executable_;
    const engine::HostStack* stack_ = nullptr;
    rules::HostLine line_;
    Reservation turn_;
    wire::Reply reply_{};
    std::string text_;
};

} // namespace

void serveHost(const Channel& channel, Simulation& simulation) noexcept {
    try {
        while (true)
            Call(channel, simulation).answer();
    } catch (const HostGone&) {
        // The usual end.
    } catch (const std::exception&) {
        simulation.fail();
    }
    channel.shut();
    try {
        simulation.releaseAllOf(channel);
    } catch (const std::exception&) {
        simulation.fail();
    }
}

} // namespace dpucheck::live
