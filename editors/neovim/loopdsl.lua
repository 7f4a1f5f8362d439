-- loopdsl for Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/, with `loopdsl` on PATH.

vim.filetype.add({ extension = { loop = "loop" } })

vim.lsp.config("loopdsl", {
  cmd = { "loopdsl", "lsp" },
  -- Add "javascript" and "typescript" for hints in those files that hold a directive.
  filetypes = { "loop" },
  settings = { loopdsl = { runtime = "node24", hints = { phases = true, order = true } } },
  on_attach = function(client, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    vim.bo[buffer].commentstring = "// %s"
    vim.api.nvim_buf_create_user_command(buffer, "LoopdslHints", function()
      client:exec_cmd({ title = "Hide or show hints", command = "loopdsl.server.toggleHints" })
    end, {})
  end,
})

vim.lsp.enable("loopdsl")
