package model

import (
	"embed"
	"fmt"
	"runtime"
	"strings"
	"text/template"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/prompt"
	"planroom/internal/agent/tools"
	"planroom/planmode"
)

//go:embed prompts
var promptFiles embed.FS

// prompts are the templates in the folder of that name.
type prompts struct{ templates *template.Template }

// facts are what a prompt may mention.
type facts struct {
	Workspace, OS, PlanFile, Guide, PlanPrompt string
	Planning, Sandboxed, Worktree              bool

	Plan *planmode.Plan
	// Order is that of the step which is being carried out.
	Order *planmode.Result

	// These are set only for the prompts that report them.
	Feedback, Summary string
	Result            *planmode.Result
}

func newPrompts() (prompts, error) {
	templates, err := template.New("").Funcs(prompt.Funcs()).ParseFS(promptFiles, "prompts/*.md")
	return prompts{templates}, err
}

func (p prompts) render(name string, f facts) (string, error) {
	var text strings.Builder
	if err := p.templates.ExecuteTemplate(&text, name+".md", f); err != nil {
		return "", fmt.Errorf("write the prompt: %w", err)
	}
	return strings.TrimSpace(text.String()), nil
}

func (s *session) facts() facts {
	at := s.turn.Site()
	f := facts{
		Workspace: at.Folder, Worktree: at.ReadOnly != nil, OS: runtime.GOOS, PlanFile: string(s.planFile()), Guide: s.guide,
		PlanPrompt: s.agent.PlanPrompt, Planning: s.turn.State.PlanMode, Sandboxed: s.agent.Sandbox != nil,
		Plan: s.turn.State.Plan,
	}
	if s.attempt != nil {
		f.Order = &s.attempt.order
	}
	return f
}

// toolsFor lists the tools that the model is told of in a mode.
func toolsFor(m mode) ([]llm.Tool, error) {
	offered := describe(tools.All())
	for _, call := range []planmode.CallName{
		planmode.CallAskUser, planmode.CallEnterPlanMode, planmode.CallExitPlanMode, planmode.CallFinishStep,
	} {
		name := string(call)
		if m.lacks(name) != "" {
			continue
		}
		description, err := promptFiles.ReadFile("prompts/tools/" + name + ".md")
		if err != nil {
			return nil, err
		}
		schema, err := promptFiles.ReadFile("prompts/tools/" + name + ".json")
		if err != nil {
			return nil, err
		}
		offered = append(offered, llm.Tool{Name: name, Description: strings.TrimSpace(string(description)), Schema: schema})
	}
	return offered, nil
}

func describe(list []tools.Tool) (described []llm.Tool) {
	for _, tool := range list {
		described = append(described, llm.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema})
	}
	return described
}
