package programs

import (
	"fmt"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// A setup points a program at a scripted model, past its first-run questions,
// with updates and telemetry off.
type setup struct {
	command string
	// file is under node_modules. A native program is named directly, since only
	// its install script would link it.
	file   string
	format llmtest.Format
	env    func(*llmtest.Server) []string
	// settings, if any, is a file under the home folder.
	settings func(*rig.Machine, *llmtest.Server) (file, text string)
}

func (n Name) setup() setup {
	return map[Name]setup{
		Claude:    {"claude", "@anthropic-ai/claude-code-" + platform() + "/claude", llmtest.Anthropic, claudeEnv, claudeSettings},
		ClaudeACP: {"claude-agent-acp", ".bin/claude-agent-acp", llmtest.Anthropic, claudeEnv, claudeSettings},
		Codex:     {"codex", ".bin/codex", llmtest.Responses, codexEnv, codexSettings},
		CodexACP:  {"codex-acp", ".bin/codex-acp", llmtest.Responses, codexEnv, codexSettings},
		Copilot:   {"copilot", ".bin/copilot", llmtest.OpenAI, copilotEnv, nil},
		Gemini:    {"gemini", ".bin/gemini", llmtest.Gemini, geminiEnv, geminiSettings},
		Kimi:      {"kimi", ".bin/kimi", llmtest.OpenAI, kimiEnv, nil},
		OpenCode:  {"opencode", "opencode-" + platform() + "/bin/opencode", llmtest.OpenAI, openCodeEnv, nil},
		Qwen:      {"qwen", ".bin/qwen", llmtest.OpenAI, qwenEnv, qwenSettings},
	}[n]
}

func claudeEnv(api *llmtest.Server) []string {
	return append(api.Env(), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1")
}

func claudeSettings(m *rig.Machine, _ *llmtest.Server) (file, text string) {
	return ".claude.json", encode(rig.Fields{
		"hasCompletedOnboarding": true,
		// It knows a key by its last 20 characters.
		"customApiKeyResponses": rig.Fields{"approved": []string{llmtest.Key[len(llmtest.Key)-20:]}},
		"projects":              rig.Fields{m.Work: rig.Fields{"hasTrustDialogAccepted": true}},
	})
}

func codexEnv(*llmtest.Server) []string { return []string{"SCRIPTED_KEY=" + llmtest.Key} }

// codexSettings names a model that calls tools one by one. Newer ones write JavaScript that calls them.
func codexSettings(m *rig.Machine, api *llmtest.Server) (file, text string) {
	return ".codex/config.toml", fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = %q
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`, api.URL, m.Work)
}

func copilotEnv(api *llmtest.Server) []string {
	return []string{
		"COPILOT_PROVIDER_BASE_URL=" + api.URL, "COPILOT_PROVIDER_API_KEY=" + llmtest.Key, "COPILOT_MODEL=scripted",
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
	}
}

// geminiEnv names a model, or the program would ask one model which other to use.
func geminiEnv(api *llmtest.Server) []string { return append(api.Env(), "GEMINI_MODEL=gemini-2.5-pro") }

func geminiSettings(*rig.Machine, *llmtest.Server) (file, text string) {
	return ".gemini/settings.json", encode(rig.Fields{
		"security": rig.Fields{"auth": rig.Fields{"selectedType": "gemini-api-key"}, "folderTrust": rig.Fields{"enabled": false}},
		"general":  rig.Fields{"enableAutoUpdate": false},
		"privacy":  rig.Fields{"usageStatisticsEnabled": false},
	})
}

func kimiEnv(api *llmtest.Server) []string {
	return []string{
		"KIMI_MODEL_NAME=scripted", "KIMI_MODEL_API_KEY=" + llmtest.Key, "KIMI_MODEL_BASE_URL=" + api.URL,
		"KIMI_MODEL_PROVIDER_TYPE=openai", "KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1",
	}
}

func openCodeEnv(api *llmtest.Server) []string {
	config := rig.Fields{
		"model": "test/scripted",
		"provider": rig.Fields{"test": rig.Fields{
			"npm":     "@ai-sdk/openai-compatible",
			"options": rig.Fields{"baseURL": api.URL, "apiKey": llmtest.Key},
			"models":  rig.Fields{"scripted": rig.Fields{}},
		}},
	}
	return []string{
		"OPENCODE_CONFIG_CONTENT=" + encode(config), "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
	}
}

func qwenEnv(api *llmtest.Server) []string { return append(api.Env(), "OPENAI_MODEL=scripted") }

func qwenSettings(*rig.Machine, *llmtest.Server) (file, text string) {
	return ".qwen/settings.json", encode(rig.Fields{
		"security": rig.Fields{"auth": rig.Fields{"selectedType": "openai"}},
		// These two ask the model on the side, but with tools, so a script would take them for the conversation.
		"ui":      rig.Fields{"enableFollowupSuggestions": false},
		"memory":  rig.Fields{"enableManagedAutoMemory": false},
		"general": rig.Fields{"enableAutoUpdate": false},
		"privacy": rig.Fields{"usageStatisticsEnabled": false},
	})
}
