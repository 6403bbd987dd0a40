//go:build unix

package acp_test

import (
	"testing"

	"planroom/internal/agent/acp/acptest"
	"planroom/internal/e2e/rig"
)

func TestAPlanComesWithTheFilesThatItNames(t *testing.T) {
	w := newWorld(t)
	w.WriteFile("hello.txt", "hullo\n")
	w = w.host(qwen(reply{acptest.Propose("# Greet\n\n1. Mend `hello.txt:1`\n2. Rest\n")})).plan()
	w.Question("exit_plan_mode")
	rig.Equal(t, w.admin.Text("/sessions/"+w.SessionID+"/source?path=hello.txt"), "hullo\n")
}
