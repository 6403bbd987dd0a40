package planmode

import (
	"bytes"
	"encoding/json"
	"fmt"
)

func (a *AskArguments) check() error {
	if err := required("question", a.Question, MaxQuestion); err != nil {
		return err
	}
	if len(a.Options) > MaxChoices {
		return invalid("options has %d entries. Offer at most %d.", len(a.Options), MaxChoices)
	}
	for i, option := range a.Options {
		if err := required(fmt.Sprintf("options[%d]", i), option, MaxChoice); err != nil {
			return err
		}
	}
	return nil
}

func (a *AskArguments) open(d *decision, c opening) error {
	return d.ask(c, EventAskUser, Prompt{
		Question:      a.Question,
		Options:       append([]string{}, a.Options...), // a list even when empty
		AllowMultiple: &a.AllowMultiple,
	})
}

// checkAnswers admits answers in a person's own words too, so one more than
// there can be options.
func checkAnswers(r *Response) error {
	if n := len(r.Answers); n < 1 || n > MaxChoices+1 {
		return invalid("answers has %d entries. Give 1 to %d.", n, MaxChoices+1)
	}
	for i, answer := range r.Answers {
		if err := required(fmt.Sprintf("answers[%d]", i), answer, MaxAnswer); err != nil {
			return err
		}
	}
	return nil
}

func acceptAnswers(d *decision, r checkedResponse) error {
	if len(r.Answers) > 1 && !isTrue(r.prompt.AllowMultiple) {
		return invalid("This question takes one answer, and %d were given.", len(r.Answers))
	}
	d.logResponse(r)
	d.resolve(r, Result{Answers: r.Answers})
	return nil
}

func (a *ToolArguments) check() error {
	if err := required("tool", a.Tool, MaxToolName); err != nil {
		return err
	}
	if len(a.Input) > MaxToolInput {
		return invalid("input has %d bytes, too many to review. Keep it to %d.", len(a.Input), MaxToolInput)
	}
	if len(a.Edits) > MaxEditedFiles {
		return invalid("edits has %d entries. Give at most %d, or leave it out.", len(a.Edits), MaxEditedFiles)
	}
	for i, file := range a.Edits {
		if !insideWorkspace(file) {
			return invalid("edits[%d] must be relative to the workspace, and stay inside it.", i)
		}
	}
	// Going through a Go value sorts the fields, so that a retry is the same call.
	var input any
	decoder := json.NewDecoder(bytes.NewReader(a.Input))
	decoder.UseNumber()
	if err := decoder.Decode(&input); err != nil || input == nil {
		return invalid("input is required: what the tool will be given.")
	}
	var err error
	a.Input, err = json.Marshal(input)
	return err
}

func (a *ToolArguments) open(d *decision, c opening) error {
	scope := d.scopeOf(a)
	if allowance, ok := d.State.Plan.allowanceFor(scope); ok {
		d.activity(EventToolAllowed, "", ToolAllowed{ToolCallID: c.id, Tool: a.Tool, Input: a.Input, Allowance: allowance})
		d.resolveAtOnce(c, allowance.result())
		return nil
	}
	return d.ask(c, EventApproveTool, Prompt{
		Question: fmt.Sprintf("Allow the agent to use %s?", a.Tool),
		Options:  []string{"Allow", "Deny"},
		Tool:     a.Tool,
		Input:    a.Input,
		Scope:    scope,
	})
}

func acceptTool(d *decision, r checkedResponse) error {
	if err := d.admitAllowance(r); err != nil {
		return err
	}
	d.logResponse(r)
	d.resolve(r, Result{Approved: r.Approved, Feedback: r.Feedback})
	d.grantAllowance(r)
	return nil
}
