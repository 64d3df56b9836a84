# A project's rule of this id replaces it.
small-dma:
  event: cost
  when: chance.kind == "larger-dmas" and chance.percent >= 10
  advice: true
  severity: hint
  message: >-
    this line walks through MRAM in DMAs of {counted(time.bytes / time.dmas, "byte")}, and costs {time.text};
    larger ones could save up to {chance.text}
    ({chance.percent}% of the estimated time)
  label: moves little at a time
  help: >-
    Each DMA costs as much as about 100 bytes before it moves any. Move up to 2,048 bytes into a buffer in WRAM, and work on that.
---
summary: A walk through MRAM in small DMAs, each of which pays the fixed cost.
explanation: |
  Indexing an MRAM array makes a DMA of 8 bytes for each element. Scattered accesses, as of a search or a hash table, cannot
  be joined, and draw no advice. Nor do DMAs whose wait is hidden behind the other tasklets' work.

  It is [advice](../time.md#advice): it is judged under `--advise`, and is silent if less than a tenth of the time is at stake.
example: |
  for (int i = 0; i < COUNT; i++)
      sum += input[i]; // `input` is in MRAM
repair: |
  for (int at = 0; at < COUNT; at += BLOCK) {
      mram_read(&input[at], block, sizeof block);
      for (int i = 0; i < BLOCK; i++)
          sum += block[i];
  }
