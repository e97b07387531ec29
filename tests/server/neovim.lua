-- Drives the server with Neovim's own client, and prints what it saw as JSON.
local seen = {}

local function wait_for(condition)
  assert(vim.wait(60000, condition, 10), 'the server did not answer')
end

local function codes(buffer)
  return vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(buffer))
end

local function ask(method, params)
  local answers = assert(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 60000))
  return answers[1].result
end

local function run()
  local client = vim.lsp.start_client({
    cmd = { vim.env.SCHEMACHECK, 'server' },
    root_dir = vim.fn.getcwd(),
  })
  vim.cmd('edit model.py')
  local model = vim.api.nvim_get_current_buf()
  vim.lsp.buf_attach_client(model, client)
  wait_for(function() return (vim.lsp.get_client_by_id(client) or {}).initialized end)

  vim.fn.search('blur')
  seen.hover = ask('hover', vim.lsp.util.make_position_params()).contents.value
  vim.lsp.buf.definition()
  wait_for(function() return vim.fn.expand('%:t') == 'ops.cpp' end)
  seen.definition = vim.fn.expand('<cword>')

  -- The comment puts a character of two UTF-16 units before the mistake.
  vim.lsp.buf_attach_client(0, client)
  vim.cmd([[s/m.def(\(.*\)int radius/m.def(\/* 😀 *\/ \1int64_t radius/]])
  wait_for(function() return #codes(0) > 0 end)
  seen.typed = codes(0)
  local found = vim.diagnostic.get(0)[1]
  seen.underlined = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  local params = vim.lsp.util.make_range_params()
  params.context = { diagnostics = {} }
  vim.lsp.util.apply_workspace_edit(ask('codeAction', params)[1].edit, 'utf-16')
  wait_for(function() return #codes(0) == 0 end)
  seen.fixed = vim.fn.getline(found.lnum + 1)

  vim.cmd([[%s/int radius=1, //]])
  wait_for(function() return #codes(model) > 0 end)
  seen.elsewhere = codes(model)

  -- Neovim leaves the `+` of this path as it is, where the server had written `%2B`.
  vim.cmd('edit! c++/quiet.txt')
  local quiet = vim.api.nvim_get_current_buf()
  vim.lsp.buf_attach_client(quiet, client)
  local position = vim.lsp.util.make_position_params()
  ask('hover', position)
  vim.lsp.get_client_by_id(client).notify('textDocument/didClose', position)
  ask('hover', position)
  seen.closed = codes(quiet)
end

local succeeded, failure = pcall(run)
if not succeeded then seen.failure = failure end
io.stdout:write(vim.fn.json_encode(seen))
vim.cmd('qall!')
