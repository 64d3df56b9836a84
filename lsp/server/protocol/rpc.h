#pragma once

#include "framing/framing.h"
#include "framing/json.h"

#include <functional>
#include <map>
#include <set>
#include <stdexcept>

namespace dpucheck::server {

using framing::Frame, framing::Json, framing::member;

enum class ErrorCode : std::int32_t {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestCancelled = -32800,
};

/// Thrown by a handler to answer with an error.
class RpcError : public std::runtime_error {
public:
    RpcError(ErrorCode code, const std::string& message) : std::runtime_error(message), code(code) {}

    ErrorCode code;
};

/// JSON-RPC with the protocol's lifecycle. It takes frames and gives message bodies, on the protocol thread.
/// Handlers read their parameters by reference: copying JSON recurses as deeply as the sender likes.
class Rpc {
public:
    /// Answers a request, now or later; does nothing if it was cancelled meanwhile.
    using Reply = std::function<void(const Json& result)>;
    using RequestHandler = std::function<void(const Json& params, const Reply& reply)>;
    using NotificationHandler = std::function<void(const Json& params)>;

    Rpc(std::function<void(std::string_view)> send, std::function<void()> exit)
        : send_(std::move(send)), exit_(std::move(exit)) {}

    void onRequest(const std::string& method, RequestHandler handler) { requests_[method] = std::move(handler); }
    void onNotification(const std::string& method, NotificationHandler handler) {
        notifications_[method] = std::move(handler);
    }

    void receive(const Frame& frame);
    void notify(std::string_view method, Json params);
    /// `accepted` is not called if the editor answers with an error.
    void request(std::string_view method, Json params, std::function<void()> accepted);
    bool wasShutDown() const { return phase_ == Phase::ShutDown; }

private:
    enum class Phase : std::uint8_t { New, Running, ShutDown };

    void handleRequest(const Json& id, const std::string& method, const Json& params);
    void handleNotification(const std::string& method, const Json& params);
    void handleResponse(const Json& id, bool isError);
    void fail(const Json& id, ErrorCode code, std::string_view message);
    void send(Json message);

    std::function<void(std::string_view)> send_;
    std::function<void()> exit_;
    std::map<std::string, RequestHandler> requests_;
    std::map<std::string, NotificationHandler> notifications_;
    std::set<std::string> unanswered_; ///< The editor's requests, by their ids as JSON.
    std::map<std::int64_t, std::function<void()>> sent_;
    std::int64_t nextId_ = 1;
    Phase phase_ = Phase::New;
};

} // namespace dpucheck::server
