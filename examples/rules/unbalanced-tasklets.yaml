rules:
  unbalanced-tasklets:
    summary: A tasklet runs twice the mean number of instructions.
    event: tasklet-end
    when: usage.instructions >= 2 * usage.mean_instructions
    keep: {max: usage.instructions}
    message: "tasklet {tasklet} runs {usage.instructions} instructions; the mean is {usage.mean_instructions}"
    help: Spread the work more evenly.
