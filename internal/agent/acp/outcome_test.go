package acp

import (
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"planroom/planmode"
)

func TestHowAStepEnds(t *testing.T) {
	const ended = sdk.StopReasonEndTurn
	for name, c := range map[string]struct {
		reply  reply
		failed bool
	}{
		"a reply":                {reply{reason: ended, text: "Done."}, false},
		"no reply":               {reply{reason: ended}, false},
		"a question":             {reply{reason: ended, text: "Which database do you mean?"}, false},
		"a failed tool, a reply": {reply{reason: ended, text: "Done anyway.", stumbled: true}, false},
		"a failed tool":          {reply{reason: ended, stumbled: true}, true},
		"a reported failure":     {reply{reason: ended, text: "STEP FAILED: no disk"}, true},
		"a denial":               {reply{reason: ended, text: "Done.", denied: "make"}, true},
		"another plan":           {reply{reason: sdk.StopReasonCancelled, plan: &planmode.ExitArguments{}}, true},
		"out of tokens":          {reply{reason: sdk.StopReasonMaxTokens, text: "I was"}, true},
		"a refusal":              {reply{reason: sdk.StopReasonRefusal}, true},
	} {
		if got := c.reply.outcome(); got.Failed != c.failed {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
