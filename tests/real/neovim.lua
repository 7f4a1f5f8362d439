-- The test that neovim.sh runs inside Neovim.

local WAIT_TIMEOUT_MS = 15000
local POLL_INTERVAL_MS = 20

---@param description string
---@param predicate fun(): boolean
local function wait_until(description, predicate)
  assert(vim.wait(WAIT_TIMEOUT_MS, predicate, POLL_INTERVAL_MS), "timed out waiting for " .. description)
end

---@return string
local function get_hint_labels()
  local labels = {}
  for _, hint in ipairs(vim.lsp.inlay_hint.get({ bufnr = 0 })) do
    table.insert(labels, hint.inlay_hint.label)
  end
  return table.concat(labels, "; ")
end

---@return string
local function get_hover_text()
  local window = vim.b.lsp_floating_preview
  if not window then
    return ""
  end
  local buffer = vim.api.nvim_win_get_buf(window)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function run_test()
  wait_until("the inlay hints", function() return get_hint_labels():find("#2", 1, true) ~= nil end)
  vim.fn.search("tick")
  wait_until("the colours", function()
    local tokens = vim.lsp.semantic_tokens.get_at_pos() or {}
    return tokens[1] ~= nil and tokens[1].type == "type"
  end)
  vim.lsp.buf.hover()
  wait_until("the hover", function() return get_hover_text():find("nextTick queue.*poll phase") ~= nil end)
  vim.cmd("LoopdslHints")
  wait_until("the inlay hints to be hidden", function() return get_hint_labels() == "" end)
end

vim.schedule(function()
  local has_passed, error_message = pcall(run_test)
  if has_passed then
    print("neovim: hints, colours, hover and hiding work\n")
    vim.cmd("quitall!")
  else
    print(error_message)
    vim.cmd("cquit")
  end
end)
