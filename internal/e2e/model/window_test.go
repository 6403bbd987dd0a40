//go:build linux

package model_test

import (
	"fmt"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// The server here takes a request of any size, as one that drops old text does.
func TestStatedContextIsKeptToBySummarisingInPortions(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		const tokens = 8192
		w.flags = []string{"--model-context", fmt.Sprint(tokens)}
		var lines strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&lines, "línea %d\n", i)
		}
		w.plan().begin("Sweep")
		w.reply(llmtest.Reply{Text: lines.String(), Calls: llmtest.Use("glob", `{"pattern":"*"}`).Calls})

		var read, summary string
		portions := 0
		for ; len(w.hear().Tools) == 0; portions++ {
			rig.Contains(t, w.hear().System, summary)
			read += w.hear().Last().Text
			summary = fmt.Sprintf("Summary up to portion %d.", portions)
			w.reply(llmtest.Say(summary))
		}
		if portions < 2 || !strings.Contains(read, lines.String()) {
			t.Errorf("%d portions of %d bytes in all were read; want several, which hold every line once", portions, len(read))
		}
		rig.Contains(t, w.hear().Text(), summary, planOf("Sweep"), "Carry out step 1")
		for _, r := range w.api.Requests() {
			if size := len(r.System + r.Text()); size > 3*tokens {
				t.Errorf("a request held %d bytes", size)
			}
		}
	})
}
