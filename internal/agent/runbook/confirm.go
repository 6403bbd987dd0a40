package runbook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"planroom/internal/agent/client"
	"planroom/internal/agent/runner"
	"planroom/internal/agent/step"
	"planroom/planmode"
)

// The answers to the question about a step that a person does.
const (
	answerDone    = "Done"
	answerNotDone = "Not done"
)

// The words of an answer that a person typed.
const (
	yesWords = "done yes y yep yeah yup ok okay finished complete completed confirmed sure did ✓ ✔ ✅ 👍 " +
		"ja erledigt fertig oui fait sí si hecho listo sim feito fatto klaar да готово сделано はい 完了 好了 完成 已完成 是 네 완료"
	// fillerWords change nothing about a yes.
	fillerWords = "i it its is s we ve have has been that this step all now already just thanks thank you"
	noWords     = "no not nope never t"
)

// confirm asks a person to do a step that has no commands. Only a plain yes completes it.
func confirm(ctx context.Context, t *runner.Turn, chore planmode.Step) (step.Outcome, error) {
	question := fmt.Sprintf("Step %d has no commands, so it is yours to do: %.500s\n\nIs it done?", chore.Number, chore.Title)
	for preface := ""; ; preface = "I could not tell whether that was a yes. Choose one of the two answers.\n\n" {
		call, err := t.Call(ctx, planmode.CallAskUser, client.NewID("confirm"), planmode.AskArguments{
			Question: preface + question, Options: []string{answerDone, answerNotDone},
		})
		if err != nil {
			return step.Outcome{}, err
		}
		if call.Result == nil {
			return step.Outcome{Trouble: "Nobody confirmed that it was done."}, nil
		}
		answer := strings.TrimSpace(strings.Join(call.Result.Answers, " "))
		switch done, sure := readAnswer(answer); {
		case done:
			return step.Outcome{Reported: planmode.StepCompleted, Reply: "A person confirmed that it was done."}, nil
		case sure:
			return step.Outcome{Trouble: "The answer was: " + answer}, nil
		}
	}
}

// readAnswer reports whether an answer says that the step is done, and nothing
// else. One that says so among other words, as "Yes, tomorrow" does, is not sure.
func readAnswer(answer string) (done, sure bool) {
	words := strings.FieldsFunc(strings.ToLower(answer), func(r rune) bool {
		return r != '?' && r != '？' && unicode.In(r, unicode.White_Space, unicode.Punct, unicode.Variation_Selector)
	})
	among := func(list string) func(string) bool {
		return func(word string) bool { return slices.Contains(strings.Fields(list), word) }
	}
	if yes := slices.IndexFunc(words, among(yesWords)); yes < 0 || slices.ContainsFunc(words[:yes], among(noWords)) {
		return false, true
	}
	plain := len(slices.DeleteFunc(words, among(yesWords+" "+fillerWords))) == 0
	return plain, plain
}
