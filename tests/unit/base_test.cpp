#include "base/growing_file.h"
#include "base/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <doctest/doctest.h>
#include <fstream>
#include <future>
#include <unistd.h>

namespace dpucheck::base {

TEST_CASE("a pool waits for the jobs that jobs post, and passes on one failure") {
    ThreadPool pool(3);
    std::atomic<int> done = 0;
    for (int job = 0; job < 100; ++job)
        pool.post([&] { pool.post([&] { ++done; }); });
    pool.post([] { throw std::logic_error("failed"); });
    CHECK_THROWS_WITH(pool.wait(), "failed");
    CHECK(done == 100);
    CHECK_NOTHROW(pool.wait());
}

TEST_CASE("thousands of queues each keep their order, even past a failure or their own end") {
    ThreadPool pool(4);
    std::vector<std::vector<int>> seen(2560);
    for (std::vector<int>& numbers : seen) {
        JobQueue queue(pool);
        queue.post([] { throw std::logic_error("failed"); });
        for (int number = 0; number < 8; ++number)
            queue.post([&numbers, number] { numbers.push_back(number); });
    }
    CHECK_THROWS_WITH(pool.wait(), "failed");
    CHECK(std::ranges::count(seen, std::vector{0, 1, 2, 3, 4, 5, 6, 7}) == 2560);
}

TEST_CASE("queues take turns") {
    ThreadPool pool(1);
    std::promise<void> allPosted;
    pool.post([&] { allPosted.get_future().wait(); });
    std::string order;
    for (const char name : {'a', 'b'}) {
        JobQueue queue(pool);
        for (int job = 0; job < 3; ++job)
            queue.post([&order, name] { order += name; });
    }
    allPosted.set_value();
    pool.wait();
    CHECK(order == "ababab");
}

TEST_CASE("each index is visited once") {
    for (const std::size_t threads : {0, 1, 4, 1000}) {
        std::vector<int> visits(20);
        forEachIndex(visits.size(), threads, [&](std::size_t index) { ++visits[index]; });
        CHECK(visits == std::vector(20, 1));
        CHECK_THROWS_AS(forEachIndex(20, threads, [&](std::size_t index) { visits.at(index + 1) = 0; }),
                        std::out_of_range);
    }
}

TEST_CASE("a growing file gives each byte once, until it is rewritten") {
    const auto path = std::filesystem::temp_directory_path() / ("dpucheck-growing-" + std::to_string(getpid()));
    GrowingFile file(path);
    std::string given;
    const auto collect = [&](std::span<const std::byte> bytes) {
        given.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        return true;
    };
    CHECK_FALSE(file.readOn(collect));

    std::string text(200'000, 'x');
    std::ofstream(path) << text;
    CHECK(file.readOn(collect));
    std::ofstream(path, std::ios::app) << "more";
    CHECK(file.readOn(collect));
    text += "more";
    CHECK((given == text));

    SUBCASE("changed far from its end") {
        text[10] = 'y';
    }
    SUBCASE("truncated") {
        text.pop_back();
    }
    SUBCASE("changed just before the place that was moved to") {
        file.moveTo(100'000);
        CHECK(file.continues());
        text[99'999] = 'y';
    }
    std::ofstream(path) << text;
    CHECK_FALSE(file.readOn(collect));
    CHECK(given.size() == 200'004);
    std::filesystem::remove(path);
}

} // namespace dpucheck::base
