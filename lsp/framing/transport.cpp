#include "framing/transport.h"

#include "base/error.h"
#include "base/text.h"

#include <array>
#include <csignal>
#include <utility>

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/write.hpp>

namespace dpucheck::framing {

class Transport::Impl {
public:
    explicit Impl(const Endpoint& endpoint) {
        try {
            connect(endpoint);
        } catch (const std::system_error& error) {
            const std::string where = endpoint.kind == Endpoint::Kind::Pipe     ? endpoint.pipe
                                      : endpoint.kind == Endpoint::Kind::Socket ? base::concat("port ", endpoint.port)
                                                                                : "standard input and output";
            throw base::Error(base::concat("cannot connect to ", where, ": ", error.code().message(),
                                           ". The editor must be listening there before it starts the server."));
        }
    }

    ~Impl() {
        // asio made them non-blocking, and a terminal's descriptors are shared with the shell.
        ::fcntl(STDIN_FILENO, F_SETFL, inputFlags_);
        ::fcntl(STDOUT_FILENO, F_SETFL, outputFlags_);
    }

    void run(std::function<void(const Frame&)> receive) {
        receive_ = std::move(receive);
        read();
        loop_.run();
    }

    void send(std::string_view body) {
        if (closed_)
            return;
        queued_ += framed(body);
        if (writing_.empty())
            write();
    }

    void post(std::function<void()> task) {
        asio::post(loop_, [this, task = std::move(task)] {
            if (!closed_)
                task();
        });
    }

    void close() {
        closed_ = true;
        std::error_code ignored;
        input_.cancel(ignored);
    }

private:
    void connect(const Endpoint& endpoint) {
        if (endpoint.kind == Endpoint::Kind::Pipe) {
            asio::local::stream_protocol::socket socket(loop_);
            socket.connect(asio::local::stream_protocol::endpoint(endpoint.pipe));
            adopt(socket.native_handle(), socket.native_handle());
        } else if (endpoint.kind == Endpoint::Kind::Socket) {
            asio::ip::tcp::socket socket(loop_);
            socket.connect({asio::ip::address_v4::loopback(), endpoint.port});
            socket.set_option(asio::ip::tcp::no_delay(true));
            adopt(socket.native_handle(), socket.native_handle());
        } else {
            adopt(STDIN_FILENO, STDOUT_FILENO);
        }
    }

    void adopt(int input, int output) {
        input_.assign(::dup(input));
        output_.assign(::dup(output));
    }

    void read() {
        input_.async_read_some(asio::buffer(buffer_), [this](std::error_code error, std::size_t size) {
            for (const Frame& frame : reader_.feed({buffer_.data(), size}))
                if (!closed_)
                    receive_(frame);
            if (error)
                close();
            if (!closed_)
                read();
        });
    }

    void write() {
        writing_ = std::exchange(queued_, {});
        asio::async_write(output_, asio::buffer(writing_), [this](std::error_code error, std::size_t) {
            writing_.clear();
            if (error)
                close();
            else if (!queued_.empty())
                write();
        });
    }

    int inputFlags_ = ::fcntl(STDIN_FILENO, F_GETFL);
    int outputFlags_ = ::fcntl(STDOUT_FILENO, F_GETFL);
    asio::io_context loop_;
    asio::posix::stream_descriptor input_{loop_};
    asio::posix::stream_descriptor output_{loop_};
    std::array<char, 65536> buffer_{};
    FrameReader reader_;
    std::function<void(const Frame&)> receive_;
    std::string writing_;
    std::string queued_;
    bool closed_ = false;
};

Transport::Transport(const Endpoint& endpoint) : impl_(std::make_unique<Impl>(endpoint)) {
    std::signal(SIGPIPE, SIG_IGN); // An editor that has gone is a write error.
}

Transport::~Transport() = default;

void Transport::run(std::function<void(const Frame&)> receive) {
    impl_->run(std::move(receive));
}

void Transport::send(std::string_view body) {
    impl_->send(body);
}

void Transport::post(std::function<void()> task) {
    impl_->post(std::move(task));
}

void Transport::close() {
    impl_->close();
}

} // namespace dpucheck::framing
