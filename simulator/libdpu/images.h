#pragma once

// The bytes of what is built in this folder.

// NOLINTBEGIN(modernize-avoid-c-arrays): their sizes are known when linking.
extern "C" const unsigned char kLibdpuImage[], kAuditImage[], kLauncherImage[];
extern "C" const unsigned long kLibdpuImageSize, kAuditImageSize, kLauncherImageSize;
// NOLINTEND(modernize-avoid-c-arrays)
