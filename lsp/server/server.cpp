// The handlers of the editor's messages. They run on the protocol thread and never wait for a replay.

#include "server/server.h"

#include "engine/text.h"
#include "server/folders.h"
#include "server/uri.h"

#include <nlohmann/json.hpp>

namespace dpucheck {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCheckTrace = "dpucheck.checkTrace";
constexpr std::string_view kClear = "dpucheck.clear";
constexpr std::string_view kRecheck = "dpucheck.recheck";
constexpr int kIncrementalSync = 2;

std::string textAt(const Json& json, std::initializer_list<const char*> path) {
    return member(json, path).get<std::string>();
}

/// Nothing for a document that is no file, such as an unsaved one.
std::optional<fs::path> documentOf(const Json& params) {
    const std::optional<fs::path> path = pathOf(textAt(params, {"textDocument", "uri"}));
    return path ? std::optional(resolved(*path)) : std::nullopt;
}

Position positionOf(const Json& json) {
    return {member(json, {"line"}).get<std::uint32_t>(), member(json, {"character"}).get<std::uint32_t>()};
}

std::vector<fs::path> foldersOf(const Json& list) {
    std::vector<fs::path> folders;
    for (const Json& folder : list)
        if (const std::optional<fs::path> path = pathOf(textAt(folder, {"uri"})))
            folders.push_back(*path);
    return folders;
}

std::vector<fs::path> initialFolders(const Json& params) {
    std::vector<fs::path> folders = foldersOf(member(params, {"workspaceFolders"}));
    if (!folders.empty())
        return folders;
    if (member(params, {"rootUri"}).is_string()) {
        if (const std::optional<fs::path> root = pathOf(textAt(params, {"rootUri"})))
            folders.push_back(*root);
    } else if (member(params, {"rootPath"}).is_string()) {
        folders.push_back(fs::absolute(textAt(params, {"rootPath"})));
    }
    return folders;
}

class Server {
public:
    explicit Server(const Endpoint& endpoint) : transport_(endpoint) {
        onRequest("initialize", &Server::initialize);
        onRequest("shutdown", &Server::shutdown);
        onRequest("workspace/executeCommand", &Server::executeCommand);
        onRequest("dpucheck/idle", &Server::idle);
        onRequest("dpucheck/findings", &Server::findings);
        onNotification("initialized", &Server::initialized);
        onNotification("workspace/didChangeWorkspaceFolders", &Server::changeFolders);
        onNotification("window/workDoneProgress/cancel", &Server::cancelProgress);
        onNotification("textDocument/didOpen", &Server::open);
        onNotification("textDocument/didChange", &Server::change);
        onNotification("textDocument/didClose", &Server::close);
    }

    int run() {
        transport_.run([this](const Frame& frame) { rpc_.receive(frame); });
        return rpc_.wasShutDown() ? 0 : 1;
    }

private:
    void onRequest(const std::string& method, void (Server::*handler)(const Json&, const Rpc::Reply&)) {
        rpc_.onRequest(method, std::bind_front(handler, this));
    }

    void onNotification(const std::string& method, void (Server::*handler)(const Json&)) {
        rpc_.onNotification(method, std::bind_front(handler, this));
    }

    void initialize(const Json& params, const Rpc::Reply& reply) {
        if (!params.is_object())
            throw RpcError(ErrorCode::InvalidParams, "`initialize` takes an object");
        initialFolders_ = initialFolders(params);
        client_.setCapabilities(member(params, {"capabilities"}));
        const Json& offered = member(params, {"capabilities", "general", "positionEncodings"});
        const auto chosen = std::find_if(offered.begin(), offered.end(),
                                         [](const Json& name) { return name == "utf-8" || name == "utf-16"; });
        const bool isUtf8 = chosen != offered.end() && *chosen == "utf-8";
        sources_.setEncoding(isUtf8 ? Encoding::Utf8 : Encoding::Utf16);

        Json capabilities;
        capabilities["positionEncoding"] = isUtf8 ? "utf-8" : "utf-16";
        capabilities["textDocumentSync"] = {{"openClose", true}, {"change", kIncrementalSync}};
        capabilities["executeCommandProvider"]["commands"] = {kCheckTrace, kClear, kRecheck};
        capabilities["workspace"]["workspaceFolders"] = {{"supported", true}, {"changeNotifications", true}};
        reply({{"capabilities", capabilities}, {"serverInfo", {{"name", "dpucheck"}, {"version", DPUCHECK_VERSION}}}});
    }

    void initialized(const Json& /*params*/) {
        for (const fs::path& folder : std::exchange(initialFolders_, {}))
            folders_.add(folder);
        folders_.showStatus();
    }

    void shutdown(const Json& /*params*/, const Rpc::Reply& reply) {
        folders_.stop();
        reply(nullptr);
    }

    void changeFolders(const Json& params) {
        for (const fs::path& folder : foldersOf(member(params, {"event", "removed"})))
            folders_.remove(folder);
        for (const fs::path& folder : foldersOf(member(params, {"event", "added"})))
            folders_.add(folder);
    }

    void open(const Json& params) {
        const std::optional<fs::path> file = documentOf(params);
        if (!file)
            return;
        sources_.open(*file, textAt(params, {"textDocument", "uri"}), textAt(params, {"textDocument", "text"}));
        // With no folder open, a config still says where the file's project is.
        if (folders_.empty())
            if (const std::optional<fs::path> config = findConfig(file->parent_path()))
                folders_.add(config->parent_path());
        client_.forget(sources_.uri(*file));
        folders_.showDiagnostics();
    }

    void change(const Json& params) {
        const std::optional<fs::path> file = documentOf(params);
        if (!file)
            return;
        for (const Json& edit : member(params, {"contentChanges"})) {
            std::optional<Range> range;
            if (!member(edit, {"range"}).is_null())
                range = {positionOf(member(edit, {"range", "start"})), positionOf(member(edit, {"range", "end"}))};
            sources_.change(*file, range, textAt(edit, {"text"}));
        }
        folders_.showDiagnostics();
    }

    void close(const Json& params) {
        if (const std::optional<fs::path> file = documentOf(params)) {
            sources_.close(*file);
            folders_.showDiagnostics();
        }
    }

    void cancelProgress(const Json& params) {
        if (client_.isCurrentProgress(member(params, {"token"})))
            folders_.cancelChecks();
    }

    void executeCommand(const Json& params, const Rpc::Reply& reply) {
        const std::string command = textAt(params, {"command"});
        if (command == kCheckTrace)
            checkTrace(member(params, {"arguments"}));
        else if (command == kClear)
            folders_.forEach(&Workspace::clear);
        else if (command == kRecheck)
            folders_.forEach(&Workspace::recheck);
        else
            throw RpcError(ErrorCode::InvalidParams, concat("unknown command `", command, "`"));
        idle(params, reply);
    }

    void checkTrace(const Json& arguments) {
        const std::string name = arguments.is_array() && !arguments.empty() ? arguments[0].get<std::string>() : "";
        const fs::path trace = pathOf(name).value_or(name);
        if (!trace.is_absolute())
            throw RpcError(ErrorCode::InvalidParams, concat(kCheckTrace, " takes the URI or absolute path of a trace"));
        try {
            findTraces(std::vector{trace.string()}, Config{}, trace.parent_path());
        } catch (const Error& error) {
            throw RpcError(ErrorCode::InvalidParams, error.what());
        }
        folders_.responsibleFor(resolved(trace)).checkTrace(resolved(trace));
    }

    void idle(const Json& /*params*/, const Rpc::Reply& reply) {
        folders_.whenIdle([reply] { reply(nullptr); });
    }

    void findings(const Json& /*params*/, const Rpc::Reply& reply) { reply(findingsToJson(folders_.diagnostics())); }

    Transport transport_;
    Rpc rpc_{[this](std::string_view body) { transport_.send(body); }, [this] { transport_.close(); }};
    Client client_{rpc_};
    Sources sources_;
    Folders folders_{transport_, client_, sources_};
    std::vector<fs::path> initialFolders_;
};

} // namespace

int serve(const Endpoint& endpoint) {
    return Server(endpoint).run();
}

} // namespace dpucheck
