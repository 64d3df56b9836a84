#include "live/builtin/session.h"

#include "live/builtin/passing.h"
#include "live/builtin/request.h"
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
    Call(const Channel& channel, Simulation& simulation, LiveHost::Process& process)
        : channel_(channel), simulation_(simulation), host_(simulation.host()), process_(process),
          request_(channel, simulation.hostLines(), process.command), event_(request_.event()) {}

    void answer() {
        if (request_.call == wire::kNotice || request_.call == wire::kNoteWait || request_.call == wire::kLack) {
            takeNote();
            return sendReply();
        }
        const bool isHosts = !request_.has(wire::kPart);
        event_.launches = !isHosts                         ? request_.number
                          : request_.call == wire::kLaunch ? ++process_.launches
                                                           : process_.launches.load();
        event_.number = !isHosts ? request_.ordinal : request_.call == wire::kPoll ? 0 : host_.numberCall();
        reply_.values[2] = event_.number;
        if (isHosts)
            host_.notePending({&process_, request_.thread}, request_.stack, event_);
        try {
            dpus_ = simulation_.find(request_.ids);
            carryOut();
        } catch (const Refusal& refusal) {
            event_.refusal = kindOfRefusal(refusal.status);
            event_.reason = refusal.what();
            event_.suggestion = refusal.suggestion;
            reply_.status = refusal.status;
        }
        turn_.end();
        if ((isHosts && request_.call != wire::kPoll) || event_.refusal != engine::HostCallEvent::Refusal::None)
            host_.note(*request_.stack, event_);
        simulation_.heed(dpus_, channel_);
        if (isHosts)
            host_.notePending({&process_, request_.thread}, nullptr, event_);
        sendReply();
    }

private:
    void noteBuffer(engine::HostBufferEvent::State state, const engine::HostBuffer& buffer) {
        engine::HostBufferEvent event;
        static_cast<engine::HostCallEvent&>(event) = event_;
        event.kind = engine::EventKind::HostBuffer;
        event.state = state;
        event.buffer = buffer;
        if (state == engine::HostBufferEvent::State::Unpushed)
            event.launch = std::exchange(event.buffer.release, nullptr);
        host_.note(*request_.stack, event);
    }

    void takeNote() {
        using enum engine::HostBufferEvent::State;
        if (request_.call == wire::kLack)
            host_.noteLack(request_.function);
        else if (request_.call == wire::kNoteWait)
            host_.notePending({&process_, request_.thread}, request_.stack, event_);
        else if (!request_.buffers.empty())
            noteBuffer(request_.offset == wire::kChanged    ? Changed
                       : request_.offset == wire::kReleased ? Released
                                                            : Unpushed,
                       request_.buffers.front());
    }

    void sendReply() {
        reply_.bytes = text_.size();
        channel_.send(std::as_bytes(std::span(&reply_, 1)));
        channel_.send(std::as_bytes(std::span(text_)));
    }

    void carryOut() {
        const bool copies =
            request_.call == wire::kCopyTo || request_.call == wire::kCopyFrom || request_.call == wire::kBroadcast;
        if (request_.has(wire::kOnlyCheck) && !copies) {
            if (request_.call == wire::kLaunch)
                beginLaunch();
            reply_.values[0] = event_.launches;
            return;
        }
        switch (static_cast<wire::Call>(request_.call)) {
        case wire::kAllocate:
        case wire::kAllocateRanks: return allocate();
        case wire::kFree: return simulation_.release(request_.ids);
        case wire::kLoad: return load();
        case wire::kFindSymbol: return findSymbol();
        case wire::kLaunch: return launch();
        case wire::kAwait: return awaitOutcome();
        case wire::kPoll: return poll();
        case wire::kCopyTo:
        case wire::kCopyFrom:
        case wire::kBroadcast: return copy();
        case wire::kReadLog: return readLog();
        case wire::kListSymbols: return listSymbols();
        case wire::kCallBack:
        case wire::kNotice:
        case wire::kNoteWait:
        case wire::kLack: return;
        case wire::kRefuse: throw Refusal(static_cast<wire::Status>(request_.offset & 63), request_.name);
        }
    }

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
            simulation_.allocate(channel_, request_.size, request_.call == wire::kAllocateRanks, request_.offset);
        text_.assign(reinterpret_cast<const char*>(handles.data()), handles.size() * sizeof handles[0]);
    }

    void load() {
        const LoadedProgram& program =
            simulation_.programs().add(request_.name.c_str(), std::move(request_.executable));
        awaitTurn(wire::kAlreadyRunning, "a load");
        for (LiveDpu* dpu : dpus_)
            requireFit(program.image, dpu->chip(&program.image));
        const auto delivery = simulator::Delivery::of(program.image, program.path, &simulation_.pages());
        simulation_.forEach(dpus_, [&](LiveDpu& dpu) { dpu.load(program, delivery, {request_.stack, event_.number}); });
        reply_.values[0] = program.number;
    }

    void findSymbol() {
        const simulator::Symbol symbol =
            simulator::symbolForHost(&simulation_.programs().withNumber(request_.offset).image, request_.name);
        reply_.values[0] = symbol.address;
        reply_.values[1] = symbol.size;
    }

    void listSymbols() {
        for (const auto& [name, symbol] : simulation_.programs().withNumber(request_.offset).image.symbols)
            if (!name.empty())
                text_.append(name).push_back('\0');
    }

    Timekeeper::LaunchId launchId() const { return {&process_, event_.launches}; }

    void beginLaunch() {
        if (!std::ranges::all_of(dpus_, &LiveDpu::program))
            throw Refusal(wire::kNoProgram, "a launch before any program is loaded");
        if (!request_.has(wire::kPart))
            simulation_.timekeeper().beginLaunch(launchId(), request_.stack, dpus_.size());
    }

    void launch() {
        beginLaunch();
        awaitTurn(wire::kAlreadyRunning, "a launch");
        for (LiveDpu* dpu : dpus_)
            simulation_.launch(*dpu, {request_.stack, event_.number}, launchId());
        turn_.end();
        if (!request_.has(wire::kAtOnce))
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
        const simulator::Symbol symbol =
            request_.has(wire::kBySymbol)
                ? simulator::Symbol{request_.symbolAddress, request_.symbolSize}
                : simulator::symbolForHost(program ? &program->image : nullptr, request_.name);
        const dpu::Span span = simulator::spanOfCopy(dpu.chip(), symbol, request_.name, request_.offset, request_.size,
                                                     request_.call != wire::kCopyFrom);
        if (request_.has(wire::kGathers) && span.space != dpu::Space::Mram)
            throw Refusal(wire::kGatherIsForMram, "a scatter-gather copy of WRAM");
        if (request_.has(wire::kAtOnce) && span.space != dpu::Space::Wram)
            throw Refusal(wire::kParallelInMram, "a copy of MRAM with DPU_XFER_PARALLEL, which is for WRAM");
        return span;
    }

    std::vector<dpu::Span> spans() const try {
        std::vector<dpu::Span> spans;
        spans.reserve(dpus_.size());
        for (LiveDpu* dpu : dpus_)
            if (const dpu::Span span = spans.emplace_back(spanOn(*dpu));
                span.begin != spans.front().begin || span.space != spans.front().space)
                throw Refusal(
                    wire::kDifferentPrograms,
                    base::concat("a copy of `", request_.name, "` on DPUs whose programs have it at different places"));
        return spans;
    } catch (const Refusal& refusal) {
        // The vendor's library sees this one only when the job's turn has come.
        if (refusal.status == wire::kBadMramAccess && request_.has(wire::kOnlyCheck) && request_.has(wire::kLater))
            return {};
        throw;
    }

    void copy() {
        const std::vector<dpu::Span> spans = this->spans();
        // The blocks of a gathered copy are known only once it runs.
        if (!request_.buffers.empty() && !spans.empty() && (!request_.has(wire::kPart) || request_.has(wire::kGathers)))
            noteBuffer(engine::HostBufferEvent::State::Outside, request_.buffers.front());
        if (!spans.empty() && !request_.has(wire::kPart) &&
            (!request_.has(wire::kOnlyCheck) || request_.has(wire::kLater))) {
            using enum dpu::Transfer;
            simulation_.timekeeper().addCopy(request_.stack,
                                             request_.call == wire::kCopyFrom    ? FromDpus
                                             : request_.call == wire::kBroadcast ? Broadcast
                                                                                 : ToDpus,
                                             event_, request_.ids.front());
        }
        if (request_.has(wire::kOnlyCheck)) {
            reply_.values[0] = event_.launches;
            reply_.values[1] = request_.buffers.empty() ? 0 : 1;
            return;
        }
        if (spans.empty() && request_.call == wire::kBroadcast)
            throw Refusal(wire::kInvalidSet, "a copy to no DPU");
        if (!spans.empty() &&
            (spans.front().space != dpu::Space::Wram || (waitsItsTurn() && !request_.has(wire::kAtOnce))))
            awaitTurn(wire::kMramBusy, "a copy of MRAM");
        sendReply();
        if (!spans.empty() && request_.size != 0)
            passBytes({channel_, request_, event_.number, dpus_, simulation_.pages()}, spans.front());
    }

    void readLog() {
        awaitTurn(wire::kMramBusy, "a read of the log");
        if (!dpus_.empty())
            text_ = dpus_.front()->readLog(event_.number);
    }

    const Channel& channel_;
    Simulation& simulation_;
    LiveHost& host_;
    LiveHost::Process& process_;
    Request request_;
    engine::HostCallEvent event_;
    std::vector<LiveDpu*> dpus_;
    Reservation turn_;
    wire::Reply reply_{};
    std::string text_;
};

} // namespace

void serveHost(const Channel& channel, Simulation& simulation) noexcept {
    try {
        const std::shared_ptr<LiveHost::Process> process = simulation.host().processOf(channel.peer());
        while (true)
            Call(channel, simulation, *process).answer();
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
