package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"planroom/internal/agent/fspath"
	"planroom/internal/agent/llm"
	"planroom/internal/agent/llm/anthropic"
	"planroom/internal/agent/llm/openai"
	"planroom/internal/agent/model"
	"planroom/internal/agent/sandbox"
	"planroom/internal/agent/show"
	"planroom/internal/textfile"
	"planroom/planmode"
)

// maxPlanPrompt is in characters.
const maxPlanPrompt = 100_000

// provider is an API that --model can name, with the variables that reach it.
type provider struct {
	name, keyVariable, urlVariable string
	connect                        func(llm.Config) llm.Provider
	check                          llm.Check
}

func providers() []provider {
	return []provider{
		{"anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", anthropic.New, anthropic.Check},
		{"openai", "OPENAI_API_KEY", "OPENAI_BASE_URL", openai.New, openai.Check},
	}
}

// modelFlags describe the agent that a model drives.
type modelFlags struct {
	model, planPrompt string
	api               string
	window            int
}

func (f *modelFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.model, "model", "", "have this `MODEL` do the work: anthropic/NAME with ANTHROPIC_API_KEY, or openai/NAME with OPENAI_API_KEY. ANTHROPIC_BASE_URL or OPENAI_BASE_URL names another endpoint, and makes the key optional")
	cmd.Flags().StringVar(&f.api, "model-api", "", "the `API` for an openai/ model: chat or responses (default: by the model's name)")
	cmd.Flags().StringVar(&f.planPrompt, "plan-prompt", "", "a `FILE` that replaces the model's planning prompt. It changes what the model is told, not what it may do")
	cmd.Flags().IntVar(&f.window, "model-context", 0, "the `TOKENS` that the model's context holds, 8192 or more, for an endpoint that does not say when it is full, such as Ollama")
}

// choose checks the flags and the variables. It sends nothing to the provider.
func (f *modelFlags) choose() (starter, error) {
	e, err := f.endpoint()
	if err != nil {
		return nil, err
	}
	if f.window != 0 && f.window < llm.MinWindow {
		return nil, fmt.Errorf("--model-context must be at least %d; give the model a larger context at its endpoint", llm.MinWindow)
	}
	prompt, err := readPlanPrompt(f.planPrompt)
	if err != nil {
		return nil, fmt.Errorf("--plan-prompt: %w", err)
	}
	return func(ctx context.Context, at site) (hosted, error) {
		e.cfg.Warn = func(text string) { warn(at.out, text) }
		api := e.connect(e.cfg)
		if f.window != 0 {
			api = llm.Within(f.window, api)
		}
		h, err := startModel(ctx, at, f.model, model.Agent{Provider: api, PlanPrompt: prompt})
		if err == nil {
			go e.warnOfFaults(ctx, at.out)
		}
		return h, err
	}, nil
}

// An endpoint is the provider of a model, and how to reach it.
type endpoint struct {
	provider
	cfg llm.Config
}

// endpoint reads --model, --model-api and the provider's variables.
func (f *modelFlags) endpoint() (endpoint, error) {
	p, cfg, err := resolveModel(f.model)
	if err != nil {
		return endpoint{}, err
	}
	switch cfg.API = llm.API(f.api); {
	case cfg.API == "":
	case p.name != "openai":
		return endpoint{}, errors.New("--model-api is for an openai/ model")
	case cfg.API != llm.Chat && cfg.API != llm.Responses:
		return endpoint{}, fmt.Errorf("--model-api must be %s or %s", llm.Chat, llm.Responses)
	}
	return endpoint{p, cfg}, nil
}

func startModel(ctx context.Context, at site, name string, agent model.Agent) (_ hosted, err error) {
	for _, dir := range at.secrets {
		if fspath.Within(dir, at.workspace) || fspath.Within(dir, at.writable()) {
			return hosted{}, fmt.Errorf("the workspace is inside %s, which holds Planroom's data or tokens and is hidden from the model; use another --workspace or --data", dir)
		}
	}
	agent.Hidden = at.secrets
	if agent.StateDir, err = modelStateDir(at.workspace); err != nil {
		return hosted{}, fmt.Errorf("there is nowhere to keep plan files: %w", err)
	}
	go agent.Sweep(ctx)

	var notice string
	report := "Sandbox: on. While the model plans, its commands cannot change the workspace or use the network."
	if agent.Sandbox, err = sandbox.Probe(ctx, sandbox.Config{Workspace: at.workspace, Hidden: at.secrets}); err != nil {
		agent.NoSandbox = err.Error()
		cause := fmt.Sprintf("%.500s", strings.TrimSuffix(agent.NoSandbox, "."))
		const effect = "While the model plans, each command waits for a person. Whatever is approved runs unconfined."
		notice, report = "No sandbox: "+cause+". "+effect, "Sandbox: none ("+cause+").\n"+effect
	}
	_, _ = fmt.Fprintf(at.out, "Model: %s, working in %s\n%s\n", name, show.Printable(at.workspace), show.Printable(report)) // it runs, heard or not
	h := hosted{kind: planmode.KindModel, name: name, notice: notice, agent: agent, answers: true}
	if agent.Sandbox != nil {
		h.confine = agent.Confine
	}
	return h, nil
}

// resolveModel returns the provider of a model that is named as in --model, and how to reach it.
func resolveModel(spec string) (provider, llm.Config, error) {
	prefix, name, _ := strings.Cut(spec, "/")
	for _, p := range providers() {
		if p.name != prefix || name == "" {
			continue
		}
		if len(spec) > planmode.MaxTitle || !oneWord(name) {
			return p, llm.Config{}, fmt.Errorf("--model must be one word of at most %d bytes", planmode.MaxTitle)
		}
		cfg, err := p.config(name)
		return p, cfg, err
	}
	return provider{}, llm.Config{}, fmt.Errorf("--model %q must be anthropic/NAME or openai/NAME; "+
		"for Ollama, vLLM, OpenRouter and the like, use openai/NAME and set OPENAI_BASE_URL", spec)
}

// config reads the provider's variables. Its errors quote neither, since a URL can hold a password.
func (p provider) config(name string) (llm.Config, error) {
	cfg := llm.Config{Model: name, Key: strings.TrimSpace(os.Getenv(p.keyVariable)), BaseURL: strings.TrimSpace(os.Getenv(p.urlVariable))}
	if !oneWord(cfg.Key) {
		return cfg, fmt.Errorf("%s holds a space or a control character; set it to the key alone", p.keyVariable)
	}
	if cfg.BaseURL == "" {
		if cfg.Key == "" {
			return cfg, fmt.Errorf("--model %s/%s needs %s, or %s for an endpoint that takes no key", p.name, name, p.keyVariable, p.urlVariable)
		}
		return cfg, nil
	}
	if u, err := url.Parse(cfg.BaseURL); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return cfg, fmt.Errorf("%s must be a URL that begins with http:// or https://", p.urlVariable)
	}
	return cfg, nil
}

func oneWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
}

// readPlanPrompt returns nothing for no path, which leaves the built-in prompt.
func readPlanPrompt(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	text, err := textfile.ReadFile(path, maxPlanPrompt)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// modelStateDir returns a folder outside the workspace for plan files and
// scratch. The user's cache is best, since it outlasts a restart.
func modelStateDir(workspace string) (string, error) {
	if cache, err := os.UserCacheDir(); err == nil {
		if dir := fspath.Resolve(filepath.Join(cache, "planroom", "model")); !fspath.Within(workspace, dir) && os.MkdirAll(dir, 0o700) == nil {
			return dir, nil
		}
	}
	temp := fspath.Resolve(os.TempDir())
	if fspath.Within(workspace, temp) {
		return "", errors.New("the workspace holds both your cache and your temporary folder; use a project's folder as --workspace")
	}
	return os.MkdirTemp(temp, "planroom-model-")
}

// suggestModel tells someone who has a key how to use it. A key alone never
// starts a model, since that would spend money and send code away unasked.
func suggestModel(out io.Writer) {
	for _, p := range providers() {
		if os.Getenv(p.keyVariable) != "" {
			_, _ = fmt.Fprintf(out, "%s is set. To have a model do the work, add --model %s/NAME.\n", p.keyVariable, p.name) // only advice
		}
	}
}
