// The profile of an allocation, and the description of the chip.

#include "library.h"

#include <stdlib.h>
#include <string.h>

static bool isText(const char* text, size_t size, const char* wanted) {
    return strlen(wanted) == size && memcmp(text, wanted, size) == 0;
}

static const char* readItems(const char* text, Profile* profile) {
    for (const char* item = text; item && *text != '\0';) {
        const size_t size = strcspn(item, ",&");
        const char* sign = memchr(item, '=', size);
        if (!sign)
            return size == 0 ? "a profile with an empty item, as after a last comma"
                             : "a profile with an item that lacks `=`";
        const size_t keySize = sign - item, valueSize = size - keySize - 1;
        const uint32_t number = strtoul(sign + 1, NULL, 0);
        if (isText(item, keySize, "sgXferEnable"))
            profile->gathers = !isText(sign + 1, valueSize, "false") && !isText(sign + 1, valueSize, "0");
        else if (isText(item, keySize, "sgXferMaxBlocksPerDpu"))
            profile->mostBlocks = number;
        else if (isText(item, keySize, "nrDpusPerCI"))
            profile->rankSize = number;
        else if (isText(item, keySize, "nrJobsPerRank") && number != 0)
            profile->jobsInQueue = number;
        else if (isText(item, keySize, "nrThreadsPerRank") && number != 0)
            profile->threadsInRank = number;
        item = item[size] == '\0' ? NULL : item + size + 1;
    }
    return NULL;
}

const char* readProfile(const char* text, Profile* profile) {
    enum { kUsualJobs = 16, kMostThreads = 8 };
    *profile = (Profile){.jobsInQueue = kUsualJobs, .threadsInRank = 1};
    const char* const sources[] = {getenv("UPMEM_PROFILE_BASE"), text, getenv("UPMEM_PROFILE")};
    for (size_t index = 0; index < sizeof sources / sizeof *sources; ++index) {
        const char* mistake = readItems(sources[index], profile);
        if (mistake)
            return mistake;
    }
    if (profile->mostBlocks != 0 && !profile->gathers)
        return "a profile that has sgXferMaxBlocksPerDpu without sgXferEnable=true";
    return profile->threadsInRank > kMostThreads ? "a profile with more than 8 for nrThreadsPerRank" : NULL;
}

DpuStatus dpu_get_profile_description(const char* profile, Description** description) {
    Profile read;
    const char* mistake = readProfile(profile, &read);
    if (mistake)
        return refuse(__func__, kBadProfile, mistake);
    if (sdkOfHost() < kFirstSdkWithQueues)
        return lack(__func__);
    *description = resized(NULL, sizeof **description);
    **description = (Description){.megahertz = 700,
                                  .clockDivision = 2,
                                  .slices = 8,
                                  .dpusInSlice = 8,
                                  .mramBytes = 1 << 26,
                                  .wramWords = 1 << 14,
                                  .iramSlots = 4096};
    return kOk;
}

void dpu_free_description(Description* description) {
    free(description);
}
