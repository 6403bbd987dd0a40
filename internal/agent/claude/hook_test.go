package claude

import (
	"context"
	"io"
	"strings"
	"testing"

	"planroom/internal/agent/client"
	"planroom/internal/agent/terminal"
)

func TestACrashRefuses(t *testing.T) {
	h := terminal.Hook{Agent: Agent(DefaultBlockCap), Dir: t.TempDir(), Dial: func(context.Context, string) (*client.Client, error) { panic("a bug") }}
	in := `{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"ExitPlanMode","tool_input":{"plan":"1. Go"}}`
	err := h.Answer(t.Context(), strings.NewReader(in), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "a bug") || !strings.Contains(err.Error(), "--remove") {
		t.Errorf("got %v, want the cause and the way out", err)
	}
}
