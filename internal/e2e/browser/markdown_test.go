package browser

import (
	"strings"
	"testing"
)

// githubPlan uses what GitHub adds to Markdown.
var githubPlan = strings.ReplaceAll(`# Queue the exports

Exports take 5~10 minutes[^time], so read [the way back](#way-back) first.

> [!WARNING]
> Running exports are lost.

'''mermaid
flowchart LR
  %% the worker is new
  Page[Export button] -->|request| Queue[(Job queue)]
  subgraph Worker [Background worker]
    Build[Build the file] --> Fits{Under 2 GB?}
    Fits -- no --> Split[Split it] -.-> Build
  end
  Queue --> Build
  Fits -- yes --> Mail([メールで通知する])
'''

| File | Change | Risk |
|---|---|---|
| 'internal/exports/background/worker_configuration.go' | Read the limit<br>Retry twice | 設定を読み込めない場合は起動に失敗します |

## Steps

1. Add the queue

   <details>
   <summary>Why not <b>cron</b>?</summary>

   A timer would start exports that nobody wants.

   </details>
2. Start the worker

## Way back

Turn the flag off.

[^time]: Measured on the largest account.
[^spare]: Nothing refers to this note.
`, "'", "`")

func TestAFlowchartIsLegibleOnAPhoneAndItsSourceIsATapAway(t *testing.T) {
	r := newRoom(t)
	r.review(githubPlan)
	r.sees("Diagram source", "%% the worker is new", "A timer would start", "Nothing refers to this note.", "5~10")
	r.audit("a plan with GitHub's additions")
	r.run(`document.querySelector("[data-from] .diagram").scrollIntoView({block: "center"})`)
	r.photograph("markdown-diagram")

	r.setViewport(360, 740)
	r.await(`innerWidth === 360`)
	for what, condition := range map[string]string{
		"scroll in its own box":          `box.scrollWidth > box.clientWidth && document.documentElement.scrollWidth <= innerWidth`,
		"keep its text at 11 px or more": `14 * svg.getScreenCTM().a >= 11`,
		"take its colours from the page": `getComputedStyle(svg.querySelector("text")).fill === getComputedStyle(document.body).color`,
		"keep each label inside its node": `[...svg.querySelectorAll("g > text")].every((text) =>
			text.getBBox().width < text.parentNode.firstChild.getBBox().width)`,
	} {
		if !read[bool](r.tab, `((box, svg = box.querySelector("svg")) => `+condition+`)(document.querySelector("[data-from] .diagram"))`) {
			t.Errorf("the diagram should %s", what)
		}
	}
	if width := read[int](r.tab, `document.querySelector("[data-from] > table").offsetWidth`); width > 360 {
		t.Errorf("three columns of long cells take %d px, and should wrap to fit", width)
	}
	r.seesNo("flowchart LR")
	r.click("Diagram source")
	r.sees("flowchart LR")
	r.run(`document.querySelector(".table[data-from]").scrollIntoView()`)
	r.photograph("markdown-table")
}

func TestLinksWithinAPlanLeadToItsOwnText(t *testing.T) {
	r := newRoom(t)
	r.review(githubPlan)
	r.say(githubPlan)
	r.say(githubPlan)
	r.await(`document.querySelectorAll(".diagram").length >= 3`)
	r.await(`(ids => new Set(ids).size === ids.length)([...document.querySelectorAll("[id]")].map((e) => e.id))`)
	for _, jump := range [][2]string{{`a[title="#way-back"]`, "Way back"}, {"sup a", "Measured on"}, {".footnote a", "Exports take"}} {
		r.run(`document.querySelector("[data-from]").closest(".document").querySelector(` + literal(jump[0]) + `).click()`)
		r.await(`(block => block?.textContent.includes(%s) && block.getBoundingClientRect().top < innerHeight)(
			document.querySelector(":target")?.closest("[data-from]"))`, jump[1])
	}
}

func TestASelectionAcrossGitHubsAdditionsCanBeCommentedOn(t *testing.T) {
	r := newRoom(t)
	r.review(githubPlan)
	r.sees("Diagram source")
	r.run(`const blocks = [...document.querySelectorAll("[data-from]")];
		getSelection().setBaseAndExtent(blocks[1], 0, blocks.at(-1), blocks.at(-1).childNodes.length)`)
	r.click("Comment on the selection")
	r.typeIn("All of this.")
	r.click("Add comment")
	r.seesThread("All of this.", "Nothing refers to this note.")

	r.drag("A timer", "exports")
	r.click("Comment on the selection")
	r.typeIn("Would it?")
	r.click("Add comment")
	r.seesThread("Would it?", "A timer would start")
}

func TestAFoldThatWasClosedOpensWhenItsTextChanges(t *testing.T) {
	r := newRoom(t)
	r.review(githubPlan)
	r.sees("A timer would start")
	r.run(`document.querySelector(".fold > summary[data-from]").click()`)
	r.await(`!document.querySelector(".fold > summary[data-from]").parentNode.open`)
	r.answerElsewhere("exit_plan_mode", fields{"approved": false, "feedback": "Say more."})
	r.ask("exit_plan_mode", fields{"plan": strings.NewReplacer("A timer", "Any schedule", "WARNING", "CAUTION", "2 GB", "5 GB").Replace(githubPlan)})
	r.await(`(fold => fold?.open && fold.textContent.includes("Any schedule"))(document.querySelector(".fold > summary[data-from]")?.parentNode)`)

	r.click("See what changed")
	r.await(`[...document.querySelectorAll("#diff ins")].map((e) => e.textContent).join() === "Caution,5,Any schedule"`)
	r.unfoldAll()
	r.audit("changes to GitHub's additions")
	r.run(`document.getElementById("diff").scrollIntoView()`)
	r.photograph("markdown-changes")
}
