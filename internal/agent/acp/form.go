package acp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// form is a request for answers, from the tool with which a model asks questions.
type form struct {
	waiter
	questions []question
	// accept makes the response that carries the questions' answers.
	accept func(content map[string]any) any
}

// formField is one property of an elicitation's schema.
type formField struct {
	key                      string
	Type, Title, Description string
	formChoices
	Items formChoices
}

// formChoices are the three ways in which a schema lists values.
type formChoices struct {
	Enum         []string
	OneOf, AnyOf []choice
}

func (f formChoices) all() []choice {
	all := slices.Concat(f.OneOf, f.AnyOf)
	for _, value := range f.Enum {
		all = append(all, choice{Const: value})
	}
	return all
}

// formFields keeps a schema's properties in order, which the SDK's map does not.
type formFields []formField

func (fields *formFields) UnmarshalJSON(data []byte) error {
	object := json.NewDecoder(bytes.NewReader(data))
	_, err := object.Token()
	for err == nil && object.More() {
		key, _ := object.Token() // data is valid JSON
		field := formField{key: fmt.Sprint(key)}
		err = object.Decode(&field)
		*fields = append(*fields, field)
	}
	return err
}

// formOf reads the params of elicitation/create. It takes only the form of a tool
// call, which waits for it. Codex would begin a turn of its own on the answer to another.
func (d dialect) formOf(params json.RawMessage) (*form, error) {
	var request struct {
		Mode, ToolCallID, Message string
		RequestedSchema           struct{ Properties formFields }
	}
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, err
	}
	if request.Mode != "form" || request.ToolCallID == "" || len(request.RequestedSchema.Properties) == 0 {
		return nil, errors.New("only a tool call's form with questions is put to people")
	}
	f := &form{accept: func(content map[string]any) any { return map[string]any{"action": "accept", "content": content} }}
	for _, field := range request.RequestedSchema.Properties {
		q := question{key: field.key, wording: []string{field.Title, field.Description}, multiple: field.Type == "array"}
		q.choices = slices.DeleteFunc(slices.Concat(field.all(), field.Items.all()), func(c choice) bool {
			return c.label() == "" || c.Const == d.otherChoice
		})
		last := len(f.questions) - 1
		switch {
		case field.Type != "string" && (!q.multiple || len(q.choices) == 0):
			return nil, fmt.Errorf("the field %q is neither text nor a choice", field.key)
		case len(q.choices) == 0 && last >= 0 && d.ownWordsSuffix != "" && field.key == f.questions[last].key+d.ownWordsSuffix:
			f.questions[last].ownWordsKey = field.key
		default:
			f.questions = append(f.questions, q)
		}
	}
	if request.Message != d.preamble {
		f.introduce(request.Message)
	}
	return f, nil
}

// introduce adds a form's message to its questions. Kimi Code's has a line for
// each, and is the only place where they are written out.
func (f *form) introduce(message string) {
	lines := strings.Split(message, "\n")
	for i := range f.questions {
		if len(lines) == len(f.questions) {
			message = lines[i]
		}
		f.questions[i].wording = append(f.questions[i].wording, message)
	}
}

// formIn returns the questions that Qwen Code sends as a request for permission, or else nil.
func (d dialect) formIn(p *permission) *form {
	var asked []struct {
		Header, Question string
		Options          []struct{ Label, Description string }
		MultiSelect      bool
	}
	meta, _ := p.ToolCall.Meta.Value()
	submit, ok := d.option(p.Options, true)
	if !ok || meta.Get("qwenQuestions", &asked) != nil || len(asked) == 0 {
		return nil
	}
	f := &form{accept: func(content map[string]any) any {
		return map[string]any{"outcome": sdk.NewRequestPermissionOutcomeSelected(submit), "answers": content}
	}}
	for i, a := range asked {
		q := question{key: strconv.Itoa(i), wording: []string{a.Header, a.Question}, multiple: a.MultiSelect, takesText: true}
		for _, option := range a.Options {
			q.choices = append(q.choices, choice{Const: option.Label, Description: option.Description})
		}
		f.questions = append(f.questions, q)
	}
	return f
}
