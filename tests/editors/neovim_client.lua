-- Opens main.c, drops in a trace and deletes it, and prints the diagnostics that came and went as JSON.
local function wait_for(what, condition)
  assert(vim.wait(30000, condition, 10), 'timed out waiting for ' .. what)
end

local function session()
  local state
  vim.cmd('edit main.c')
  local client = vim.lsp.start_client({
    cmd = {vim.env.DPUCHECK, '--stdio'},
    root_dir = vim.fn.getcwd(),
    handlers = {['dpucheck/status'] = function(_, status) state = status.state end},
  })
  vim.lsp.buf_attach_client(0, client)
  wait_for('the first status', function() return state == 'no-trace' end)

  assert(vim.loop.fs_copyfile(vim.env.TRACE, 'trace-0000-00'))
  wait_for('a diagnostic', function() return state == 'findings' and #vim.diagnostic.get(0) > 0 end)
  io.stdout:write(vim.fn.json_encode(vim.diagnostic.get(0)))

  assert(os.remove('trace-0000-00'))
  wait_for('the diagnostic to clear', function() return #vim.diagnostic.get(0) == 0 end)
end

local succeeded, problem = pcall(session)
io.stderr:write(problem or '')
vim.cmd(succeeded and 'qall!' or 'cquit')
