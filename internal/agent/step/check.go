package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"planroom/internal/agent/prompt"
	"planroom/internal/agent/shell"
	"planroom/planmode"
)

const (
	// DefaultCheckTimeout is how long one check may run.
	DefaultCheckTimeout = 10 * time.Minute
	// maxCheckOutput is how many bytes of a check's output are shown. They count towards the attempt's
	// [planmode.MaxStepOutput], most of which is left for the step's own output.
	maxCheckOutput = 128 << 10
	// maxFailure is how many bytes from the end of a failed check's output go into the step's summary,
	// and so to the agent.
	maxFailure = 4 << 10
)

// checks returns the commands that must pass after each step of a plan: the tracker's own, and the
// one that an approval requires. Hooks and MCP take none from an approval.
func (t *Tracker) checks(plan *planmode.Plan) (commands []string) {
	if t.Check != "" {
		commands = append(commands, t.Check)
	}
	if t.Runner != "" && plan.RequiredCheck != "" && plan.RequiredCheck != t.Check {
		commands = append(commands, plan.RequiredCheck)
	}
	return commands
}

// checkBefore learns how each command goes before a step's first attempt, and reports
// whether it had to run any for that. A failure stops nothing, since some checks are
// meant to fail at first.
func (t *Tracker) checkBefore(ctx context.Context, s Session, a Attempt, commands []string) (ran bool, err error) {
	if len(commands) == 0 {
		return false, nil
	}
	notes := t.folder(s.ID()).notes(a.Plan)
	if notes.StepID != a.StepID {
		notes.BeforeStep = nil
	}
	before := map[string]planmode.CheckStatus{}
	for _, command := range commands {
		if before[command] = cmp.Or(notes.BeforeStep[command], notes.Checks[command]); before[command] != "" {
			continue
		}
		check, _, err := t.runCheck(ctx, s, a, "Check, before the step", command)
		if err != nil {
			return false, err
		}
		before[command], ran = check.Status, true
	}
	// The attempt is about to outdate the latest results.
	notes.Checks, notes.StepID, notes.BeforeStep = nil, a.StepID, before
	t.saveNotes(s.ID(), notes)
	return ran, nil
}

// checkAfter runs every command. It returns the first that failed, and how, or else all of them as one.
func (t *Tracker) checkAfter(ctx context.Context, s Session, a Attempt, commands []string) (_ *planmode.Check, failure string, _ error) {
	notes := t.folder(s.ID()).notes(a.Plan)
	notes.Checks = map[string]planmode.CheckStatus{}
	sum := planmode.Check{Command: strings.Join(commands, " && "), Status: planmode.CheckPassed, Before: notes.BeforeStep[commands[0]]}
	if slices.Contains(slices.Collect(maps.Values(notes.BeforeStep)), planmode.CheckFailed) {
		sum.Before = planmode.CheckFailed
	}
	for _, command := range commands {
		check, how, err := t.runCheck(ctx, s, a, "\nCheck", command) // the step's own output may not have ended its line
		if err != nil {
			return nil, "", err
		}
		notes.Checks[command], check.Before = check.Status, notes.BeforeStep[command]
		if check.Failed() && !sum.Failed() {
			sum, failure = check, how
		}
	}
	t.saveNotes(s.ID(), notes)
	return &sum, failure, nil
}

// runCheck runs one check, and shows its output under the step. If it failed, failure
// says how. An error means that the attempt ended, or the lease did, before it could.
func (t *Tracker) runCheck(ctx context.Context, s Session, a Attempt, heading, command string) (check planmode.Check, failure string, err error) {
	post := func(text string) error {
		return s.Post(ctx, planmode.EventStepOutput, planmode.StepOutput{Step: a.Number, Attempt: a.Attempt, Text: text})
	}
	if err := post(fmt.Sprintf("%s:\n$ %s\n", heading, command)); err != nil {
		return check, "", err
	}
	live := shell.NewOutput(maxCheckOutput, func(batch shell.Batch) error {
		if batch.Truncated {
			batch.Text += "\n[the rest is left out]\n"
		}
		return post(batch.Text)
	})
	var end tail
	var ran error
	err = s.Leased(ctx, func(ctx context.Context) error {
		ran = t.execute(ctx, s.ID(), command, io.MultiWriter(live, &end))
		if errors.Is(ran, shell.ErrLapsed) {
			return ran
		}
		return context.Cause(ctx)
	})
	_ = live.Close() // the result counts even if its output was refused
	if err != nil {
		return check, "", err
	}

	check = planmode.Check{Command: command, Status: planmode.CheckPassed}
	if ran == nil {
		return check, "", post(end.lineBreak() + "The check passed.\n")
	}
	check.Status, check.ExitCode = planmode.CheckFailed, -1
	how := reason(ran)
	if exit, ok := errors.AsType[*exec.ExitError](ran); ok && exit.Exited() {
		check.ExitCode, how = exit.ExitCode(), fmt.Sprintf("exit code %d", exit.ExitCode())
	}
	failure = prompt.Paragraphs(fmt.Sprintf("The check failed (%s): %s", how, command), end.String())
	return check, failure, post(fmt.Sprintf("%sThe check failed (%s).\n", end.lineBreak(), how))
}

func (t *Tracker) execute(ctx context.Context, session, command string, out io.Writer) error {
	limit := cmp.Or(t.CheckTimeout, DefaultCheckTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it was stopped after %s, its time limit", limit))
	defer cancel()
	if t.Confine != nil {
		return t.Confine(ctx, session, t.Site(), t.script(command), out)
	}
	return unconfined(t.script(command)).Run(ctx, out)
}

// script uses bash, which alone fails a pipeline such as "make test | tail" when its first command does.
func (t *Tracker) script(command string) shell.Script {
	return shell.Script{Shell: "bash", Text: command, Dir: t.Folder}
}

// unconfined makes do with sh on a machine that has no bash.
func unconfined(script shell.Script) shell.Script {
	if _, err := exec.LookPath("bash"); err != nil {
		script.Shell = "sh"
	}
	return script
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-maxFailure):]
	return len(p), nil
}

// lineBreak returns what it takes to end the last line.
func (t *tail) lineBreak() string {
	if len(*t) == 0 || (*t)[len(*t)-1] == '\n' {
		return ""
	}
	return "\n"
}

func (t *tail) String() string { return strings.TrimSpace(strings.ToValidUTF8(string(*t), "")) }
