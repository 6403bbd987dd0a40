package acp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/planmode"
)

// questionPrefix begins the ids of the program's calls to ask_user. The runner makes some of its own.
const questionPrefix = "question"

func isQuestion(call planmode.Ref) bool { return strings.HasPrefix(call.ToolCallID, questionPrefix) }

// question is one of a form's.
type question struct {
	// key is where its answer goes. ownWordsKey, if set, is where an answer goes that is none of the choices.
	key, ownWordsKey string
	// wording has the question and its heading, in no fixed order.
	wording  []string
	choices  []choice
	multiple bool
	// takesText says that any text will do, though there are choices.
	takesText bool
}

type choice struct{ Const, Title, Description string }

// label is what a person picks.
func (c choice) label() string {
	return strings.TrimSpace(show.Prefix(cmp.Or(c.Title, c.Const), planmode.MaxChoice))
}

// arguments cuts the question to the limits of ask_user. A choice that is left out can still be typed.
func (q question) arguments() planmode.AskArguments {
	parts := slices.DeleteFunc(slices.Clone(q.wording), func(part string) bool { return strings.TrimSpace(part) == "" })
	slices.SortStableFunc(parts, func(a, b string) int { return len(a) - len(b) }) // a heading is the shorter
	lines := []string{cmp.Or(strings.Join(slices.Compact(parts), ": "), q.key), ""}
	arguments := planmode.AskArguments{AllowMultiple: q.multiple}
	for _, c := range q.choices[:min(len(q.choices), planmode.MaxChoices)] {
		arguments.Options = append(arguments.Options, c.label())
		if c.Description != "" {
			lines = append(lines, c.label()+": "+c.Description)
		}
	}
	arguments.Question = show.Prefix(strings.TrimSpace(strings.Join(lines, "\n")), planmode.MaxQuestion)
	return arguments
}

// fill puts a person's answers into a form's content, and reports whether it had room for all of them.
func (q question) fill(content map[string]any, answers []string) bool {
	if q.takesText || len(q.choices) == 0 {
		content[q.key] = strings.Join(answers, ", ")
		return true
	}
	var picked, ownWords []string
	for _, answer := range answers {
		if i := slices.IndexFunc(q.choices, func(c choice) bool { return c.label() == answer }); i >= 0 {
			picked = append(picked, q.choices[i].Const)
		} else {
			ownWords = append(ownWords, answer)
		}
	}
	switch {
	case len(picked) == 0:
	case q.multiple:
		content[q.key] = picked
	default:
		content[q.key] = picked[0]
	}
	if len(ownWords) > 0 && q.ownWordsKey != "" {
		content[q.ownWordsKey] = strings.Join(ownWords, ", ")
	}
	return len(ownWords) == 0 || q.ownWordsKey != ""
}

// askQuestions puts a form's questions to people, one at a time. It returns no
// content if the form cannot carry what they answered.
func (x *exchange) askQuestions(ctx context.Context, f *form) (map[string]any, error) {
	content, fits := map[string]any{}, true
	for _, q := range f.questions {
		call, err := x.call(ctx, f.waiter, planmode.CallAskUser, client.NewID(questionPrefix), q.arguments())
		if err != nil || call.Result == nil {
			return nil, err
		}
		fits = q.fill(content, call.Result.Answers) && fits
	}
	if !fits {
		return nil, nil
	}
	return content, nil
}

// submit passes on the answers to a form. Without content, it ends the prompt, and they are news for the next.
func (x *exchange) submit(ctx context.Context, f *form, content map[string]any) error {
	if f.wanted.Err() != nil {
		return nil
	}
	if content == nil {
		x.corrected, x.refusal = true, ""
		x.cancel()
		return nil
	}
	seq, err := x.stillOpen(ctx)
	if err == nil {
		x.answered = seq
		f.response <- f.accept(content)
	}
	return err
}

// answerNote returns the zero note unless e is a question of the program's, whose answer it has not had.
// It waits for that answer if an earlier process left the question open.
func (s *session) answerNote(ctx context.Context, e planmode.Event) (note, error) {
	asked, err := planmode.PayloadOf[planmode.Prompt](e)
	if err != nil || e.Seq <= s.answered || !isQuestion(asked.Ref) {
		return note{}, err
	}
	call, err := s.turn.Await(ctx, asked.ToolCallID)
	if err != nil || call.Result == nil {
		return note{}, err
	}
	return note{Kind: noteAnswered, Question: asked.Question, Text: strings.Join(call.Result.Answers, "\n")}, nil
}
