package views

import (
	"fmt"
	"slices"
	"strings"

	"planroom/internal/markdown"
	"planroom/internal/wire"
	"planroom/planmode"
)

const (
	// maxPullRequest bounds a body's bytes, with each line break counted twice as a form
	// sends it. GitHub refuses one of over 65,536 characters.
	maxPullRequest = 60_000
	// listBytes bounds each list, so that all of them together leave room for the plan.
	listBytes = 5_000
)

// PullRequest is the text of a pull request. Its body is GitHub's Markdown, and begins with the title.
type PullRequest struct{ Title, Body string }

func pullRequestPath(sessionID string, plan int) string {
	return SessionPath(sessionID) + "/pull-request" + diffQuery(plan, "", 0)
}

// noPullRequest returns a refusal if the plan has nothing to ship.
func (v Record) noPullRequest() error {
	ended := v.Status == wire.Standing(planmode.PlanCompleted) || v.Status == wire.Standing(planmode.PlanCancelled) || v.Status == wire.StandingUnknown
	tried := slices.ContainsFunc(v.Steps, func(s wire.RecordStep) bool { return len(s.Attempts) > 0 })
	switch {
	case !ended && v.Status != wire.DecidedOutside:
		return planmode.Refuse(planmode.CodeWrongState, "Plan %d has not ended, so it has no pull-request text yet.", v.Plan)
	case !tried && !v.Partial || len(v.approvals()) == 0:
		return planmode.Refuse(planmode.CodeWrongState, "No step of plan %d ran here, so it has no pull-request text.", v.Plan)
	}
	return nil
}

func (v Record) approvals() []planmode.Fact {
	return slices.DeleteFunc(slices.Clone(v.Revisions), func(f planmode.Fact) bool { return f.Review.State != planmode.ReviewApproved })
}

// PullRequest returns the text for a plan that has ended, or else a refusal. server is the address at which people reach the session.
func (v Record) PullRequest(server string) (PullRequest, error) {
	if err := v.noPullRequest(); err != nil {
		return PullRequest{}, err
	}
	approvals := v.approvals()
	approved, server := approvals[len(approvals)-1], strings.TrimSuffix(server, "/")
	title := v.pullRequestTitle(approved)

	var b strings.Builder
	fmt.Fprintf(&b, "## %s\n\n%s\n\n", githubText(title), v.openingParagraph())
	fmt.Fprintf(&b, "Planned and reviewed at <%s>. [The record](<%s>) has every attempt and decision.\n", server+SessionPath(v.SessionID), server+v.path())
	writeSection(&b, "Steps", v.stepLines())
	writeSection(&b, "Approval", v.approvalLines(approvals))
	writeSection(&b, "Checks", v.checkLines())
	writeSection(&b, "Departures from the plan", v.departures()...)
	writePlan(&b, approved)
	return PullRequest{Title: title, Body: b.String()}, nil
}

// pullRequestTitle prefers the plan's own heading. A session's title is that of its first prompt, whatever came later.
func (v Record) pullRequestTitle(approved planmode.Fact) string {
	title := titled(v.Title)
	if strings.HasPrefix(strings.TrimSpace(approved.Plan), "# ") {
		title = markdown.Title(approved.Plan)
	}
	return Clip(strings.Map(func(r rune) rune {
		if unseen(r) {
			return ' '
		}
		return r
	}, title), planmode.MaxTitle)
}

// openingParagraph says how the plan ended, and how much it changed.
func (v Record) openingParagraph() string {
	ending := v.status().Words + "."
	if v.Status == wire.Standing(planmode.PlanCancelled) {
		ending = "The plan was cancelled, so this may be unfinished work."
	}
	whole := v.Evidence
	whole.Check, whole.Untracked, whole.Overlapped = nil, Clip(whole.Untracked, longestPhrase/2), false
	words := "**" + ending + "** " + githubText(whole.Findings(wholeRun))
	if whole.Diff != nil && whole.Diff.Files > 0 {
		words += " Lines: " + lineCounts(whole.Diff.Additions, whole.Diff.Deletions) + "."
	}
	if v.Partial {
		words += " **Its log is too long to read at once, so what follows may be incomplete.**"
	}
	return words
}

func (v Record) stepLines() (list lines) {
	for _, s := range v.Steps {
		if !s.Dropped {
			list.add("%d. **%s:** %s", s.Number, v.outcome(s).Words, githubTitle(s.Title))
		}
	}
	return list
}

// approvalLines begin with the approval that counts.
func (v Record) approvalLines(approvals []planmode.Fact) (list lines) {
	if last := v.last(); last.Review.State != planmode.ReviewApproved {
		list.add("- Revision %d, whose steps are those above, was **not approved**.", last.Revision)
	}
	for _, f := range slices.Backward(approvals) {
		approach := ""
		if f.Review.SelectedOption != "" {
			approach = ", with the approach “" + githubText(f.Review.SelectedOption) + "”"
		}
		list.add("- Revision %d, by %s, was approved by **%s** on %s%s. SHA-256: `%s`",
			f.Revision, githubText(signature(f.Writer())), githubText(f.Review.By.Name), stamp(f.Review.At), approach, f.SHA256)
	}
	return list
}

// checkLines give the check of the result, and then how each step's went.
func (v Record) checkLines() (list lines) {
	if v.Check == nil {
		list.add("- No check ran on the result.")
	} else {
		list.add("- The last check, %s, **%s**%s", githubCode(v.Check.Command), v.Check.Status, strings.TrimPrefix(checkOutcome(*v.Check), string(v.Check.Status)))
	}
	after := map[planmode.CheckStatus][]string{}
	for _, s := range v.Steps {
		switch {
		case s.Dropped, s.RanIn != "":
		case s.Check != nil:
			after[s.Check.Status] = append(after[s.Check.Status], fmt.Sprint(s.Number))
		case s.Status == planmode.StepCompleted:
			after[""] = append(after[""], fmt.Sprint(s.Number))
		}
	}
	for _, status := range []planmode.CheckStatus{planmode.CheckFailed, planmode.CheckPassed, ""} {
		if numbers := after[status]; len(numbers) > 0 {
			list.add("- %s: %s", map[planmode.CheckStatus]string{
				planmode.CheckFailed: "Steps after which the check failed", planmode.CheckPassed: "Steps after which the check passed", "": "Steps completed with no check",
			}[status], strings.Join(numbers, ", "))
		}
	}
	return list
}

// lines are the items of a list, in Markdown.
type lines []string

func (l *lines) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

// writeSection joins some lists under a heading, and cuts each to listBytes.
func writeSection(b *strings.Builder, heading string, lists ...lines) {
	fmt.Fprintf(b, "\n### %s\n\n", heading)
	for _, list := range lists {
		size := 0
		for _, line := range list {
			if size += sentSize(line + "\n"); size > listBytes {
				indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
				fmt.Fprintf(b, "%s- And more, which the record has.\n", indent)
				break
			}
			b.WriteString(line + "\n")
		}
	}
}

func sentSize(text string) int { return len(text) + strings.Count(text, "\n") }

// writePlan ends the body with as much of the approved text as fits. In a fence it acts on nothing.
func writePlan(b *strings.Builder, approved planmode.Fact) {
	const wrapping = 300
	text, changed := visibleLines(approved.Plan)
	summary, note := "The plan, as approved in revision %d", ""
	if changed {
		note = ". " + spelledOut
	}
	for room := maxPullRequest - sentSize(b.String()) - wrapping; sentSize(text)+2*len(fenceFor(text)) > room; {
		text, summary = strings.ToValidUTF8(text[:len(text)*19/20], ""), "The beginning of revision %d, which is too long to give here"
	}
	fmt.Fprintf(b, "\n<details>\n<summary>%s%s</summary>\n\n%s\n</details>\n", fmt.Sprintf(summary, approved.Revision), note, fenced("markdown", text))
}
