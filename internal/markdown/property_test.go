package markdown

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"planroom/planmode"
)

// draft is a generated plan. Each of its numbered headings and blocks has a word that is nowhere else.
type draft struct {
	*rand.Rand
	strings.Builder
	headings, blocks []string
	// aside holds the headings under a name such as "Tests".
	aside map[string]bool
}

func (d *draft) pick(choices string) string {
	all := strings.Split(choices, "|")
	return all[d.IntN(len(all))]
}

func (d *draft) block(indent string) {
	script := fmt.Sprintf("script%dx", len(d.blocks))
	d.blocks = append(d.blocks, script)
	fmt.Fprintf(d, "%[1]s```%[2]s\n%[1]s%[3]s\n%[1]s```\n\n", indent, d.pick("sh|bash"), script)
}

// filling writes what may stand under a heading of some level.
func (d *draft) filling(level int) {
	for range d.IntN(3) {
		switch d.IntN(7) {
		case 0:
			d.WriteString("Some prose.\n\n")
		case 1:
			d.WriteString(d.pick("- x\n- y|1. x\n2. y|- [ ] x\n- [ ] y") + "\n\n")
		case 2:
			d.WriteString("1. x\n\n")
			d.block("   ")
		case 3:
			d.WriteString(d.pick(strings.Repeat("#", level+1)+" Rollback|"+strings.Repeat("#", level+1)+" Detail|**If it fails:**|**Detail**") + "\n\n")
			d.block("")
		case 4:
			d.block("")
		}
	}
}

// newDraft writes a plan whose sections may each hold a part of one run of numbered headings.
func newDraft(seed uint64) *draft {
	d := &draft{Rand: rand.New(rand.NewPCG(seed, 0)), aside: map[string]bool{}}
	d.WriteString(d.pick("|# A title\n\n|# Runbook\n\n|---\nname: x\n---\n"))
	d.filling(2)
	format := d.pick("%d. %s|%d) %s|Step %d: %s|Шаг %d. %s|第%d步：%s|**%d. %s**")
	for range 1 + d.IntN(5) {
		if d.IntN(3) == 0 {
			fmt.Fprintf(d, "## %s\n\n", d.pick("Context|Risks|Rollback|Troubleshooting|Verification|Server|Progress|Still to do|main.go"))
			d.filling(2)
			continue
		}
		level, aside := 2, false
		if d.IntN(5) > 0 {
			name := d.pick("Files to Create|Files to Update|Fichiers|Steps|Implementation|Server|Client changes|数据库|Tests|Design|Notes")
			fmt.Fprintf(d, "## %s\n\n", name)
			level, aside = 3+d.IntN(2), slices.Contains([]string{"Tests", "Design", "Notes"}, name)
		}
		for range 1 + d.IntN(3) {
			title := fmt.Sprintf("work%dx", len(d.headings))
			d.headings, d.aside[title] = append(d.headings, title), aside
			fmt.Fprintf(d, "%s "+format+"\n\n", strings.Repeat("#", level), len(d.headings), title)
			d.filling(level)
		}
	}
	return d
}

var lineRange = regexp.MustCompile(`more from line (\d+) to line (\d+)`)

// isNamed reports whether messages quote a word of the plan, or give lines that take it in.
func isNamed(messages, plan, word string) bool {
	before, _, _ := strings.Cut(plan, word)
	line := strings.Count(before, "\n") + 1
	return strings.Contains(messages, word) || slices.ContainsFunc(lineRange.FindAllStringSubmatch(messages, -1), func(m []string) bool {
		from, _ := strconv.Atoi(m[1])
		to, _ := strconv.Atoi(m[2])
		return from <= line && line <= to+1 // a block is placed at its fence
	})
}

var nextHeading = regexp.MustCompile(`\n#+ (?:.*work\d|[^DR])`)

// inAStep reports whether a heading is in a step, or else has the steps right under it.
func inAStep(plan, title string, steps []planmode.ParsedStep) bool {
	start, end := strings.Index(plan, title), len(plan)
	if next := nextHeading.FindStringIndex(plan[start:]); next != nil {
		end = start + next[0]
	}
	return slices.ContainsFunc(steps, func(s planmode.ParsedStep) bool { return s.Start < end && start < s.End })
}

func TestNothingIsLeftOutInSilence(t *testing.T) {
	const plans = 600
	var warned int
	for seed := range uint64(plans) {
		d := newDraft(seed)
		plan := d.pick("|\ufeff") + strings.ReplaceAll(d.String(), "\n", d.pick("\n|\r\n"))
		steps := checkedSteps(t, plan)
		checkWarnings(t, plan, steps)

		warnings := Warnings(plan)
		isTheRun := strings.HasPrefix(steps[0].Title, "work")
		for _, title := range d.headings {
			if !isTheRun && d.aside[title] {
				continue
			}
			if !inAStep(plan, title, steps) && !isNamed(fmt.Sprint(warnings), plan, title) {
				t.Fatalf("seed %d: %s is in no step and no warning:\n%s\n%v", seed, title, plan, warnings)
			}
		}
		scripts, runbook := scriptsOf(steps), fmt.Sprint(RunbookWarnings(plan))
		for _, script := range d.blocks {
			if !slices.Contains(scripts, script) && !isNamed(runbook, plan, script) {
				t.Fatalf("seed %d: %s is in no step and no warning:\n%s\n%s", seed, script, plan, runbook)
			}
		}
		if warnings != nil {
			warned++
		}
	}
	if warned == 0 || warned == plans {
		t.Errorf("%d of %d plans have a warning, so the plans try only one side of the rule", warned, plans)
	}
}
