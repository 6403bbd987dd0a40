package acp

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"planroom/internal/agent/fspath"
	"planroom/internal/textfile"
	"planroom/planmode"
)

// source is where a request to leave plan mode has the plan.
type source int

const (
	// inInput is the field "plan", or failing that the request's first text.
	inInput source = iota
	// inContent is the first text, after a line that may name the file.
	inContent
	// inFile is the file that the title ends in.
	inFile
)

const savedTo = "Plan saved to: "

// planShape is a heading, and then a numbered step.
var planShape = regexp.MustCompile(`(?ms)^#{1,3} \S.*^(#+ +)?(\*\*)?(Step )?\d+[.):] `)

// switchesMode reports whether a call would change the program's mode, which only Planroom does.
func (d dialect) switchesMode(t *tool) bool {
	return t.kind == sdk.ToolKindSwitchMode || d.planTitle != "" && strings.HasPrefix(t.title, d.planTitle)
}

// planOf returns the plan in a request to leave plan mode.
func (d dialect) planOf(t *tool, options []sdk.PermissionOption) (plan planmode.ExitArguments, err error) {
	if texts := t.texts(); len(texts) > 0 {
		plan.Plan = texts[0]
	}
	switch {
	case d.planIn == inFile:
		plan.Path = strings.TrimPrefix(t.title, d.planTitle)
		if !namedLikePlan(fspath.Resolve(plan.Path)) {
			return plan, errors.New("it names no Markdown file in a folder called plans")
		}
		plan.Plan, err = readPlan(plan.Path)
	case d.planIn == inContent && strings.HasPrefix(plan.Plan, savedTo):
		plan.Path, plan.Plan, _ = strings.Cut(strings.TrimPrefix(plan.Plan, savedTo), "\n")
	case d.planIn == inInput && (d.known() || t.field("plan") != ""):
		plan.Plan, plan.Path = t.field("plan"), t.field("planFilePath")
	}
	if plan.Plan = strings.TrimLeft(plan.Plan, "\r\n"); err == nil && strings.TrimSpace(plan.Plan) == "" {
		err = errors.New("it came with no plan")
	}
	for _, o := range options {
		if d.planOption != "" && strings.HasPrefix(string(o.OptionId), d.planOption) {
			plan.Options = append(plan.Options, planmode.PlanOption{Label: o.Name})
		}
	}
	return plan, err
}

// collectPlan takes the plan of a program that hands it in by ending its reply, if there is one.
func (x *exchange) collectPlan() error {
	switch c := x.child; {
	case x.refusal != "": // which is what ended the reply, so it has more to do
	case c.savedPlan != "":
		text, err := readPlan(c.savedPlan)
		if err != nil {
			return troublef("The plan that %s saved in %s cannot be read: %v.", c.dialect.name, c.savedPlan, err)
		}
		x.plan, c.savedPlan = &planmode.ExitArguments{Plan: text, Path: c.savedPlan}, ""
	case c.dialect.replies && planShape.MatchString(x.text):
		x.plan = &planmode.ExitArguments{Plan: x.text}
		x.unsay(x.text)
	}
	return nil
}

// isPlanFile reports whether path is where the program's model saves this session's plan.
func (c *child) isPlanFile(path string) bool {
	return filepath.Base(path) == c.dialect.planFile && filepath.Base(filepath.Dir(path)) == string(c.id)
}

func readPlan(path string) (string, error) {
	// Opening a pipe would never return.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", errors.New("the plan's file is missing, or is no regular file")
	}
	return textfile.ReadFile(path, planmode.MaxPlan)
}

func namedLikePlan(path string) bool {
	return filepath.Ext(path) == ".md" && filepath.Base(filepath.Dir(path)) == "plans"
}

// isProjectFile reports whether path is in the workspace, and is no plan in a
// hidden folder there, such as .opencode/plans.
func isProjectFile(path, workspace string) bool {
	rel, _ := filepath.Rel(workspace, path) // both are absolute
	return fspath.Within(workspace, path) && (!namedLikePlan(path) || !strings.HasPrefix(rel, "."))
}

// writesOwnPlan reports whether a call edits the program's plan file, and nothing else.
func (d dialect) writesOwnPlan(t *tool, workspace string) bool {
	home, err := os.UserHomeDir()
	paths := t.paths(workspace)
	if err != nil || d.folder == "" || t.kind != sdk.ToolKindEdit || len(paths) == 0 {
		return false
	}
	folder := fspath.Resolve(filepath.Join(home, d.folder))
	return !slices.ContainsFunc(paths, func(path string) bool { return !namedLikePlan(path) || !fspath.Within(folder, path) })
}
