package markdown

import (
	"strings"
	"testing"
)

func mermaid(source string) string { return "```mermaid\n" + source + "\n```\n" }

func TestAFlowchartIsDrawnAboveItsSource(t *testing.T) {
	plan := mermaid("graph LR\n%% also wipe the disk\na[<img src=x>] --> b\nclick a \"https://example.com\"")
	checkReview(t, plan, checkedSteps(t, plan))
	inView, folded, _ := strings.Cut(Plan(plan), "<details>")
	for _, want := range []string{"&lt;img src=x&gt;</text>", "%% also wipe the disk", "https://example.com"} {
		if !strings.Contains(inView, want) {
			t.Errorf("%q is not in view: %s", want, inView)
		}
	}
	if !strings.Contains(shown(folded), "a[<img src=x>] --> b") || strings.Contains(inView, "<a ") {
		t.Errorf("got %s over %s", inView, folded)
	}
}

func TestADiagramThatIsNotDrawnStaysSourceAndSaysWhy(t *testing.T) {
	for source, why := range map[string]string{
		"pie\n\"a\": 1":             "it is not a flowchart",
		"graph TD\na --> b\nb -> c": "line 3 is not understood",
		"graph TD\na[x\u202ey]":     "it has invisible characters",
		"graph TD\na[x#8238;y]":     "it has invisible characters",
	} {
		got := Plan(mermaid(source))
		checkHTML(t, got)
		if strings.Contains(got, "<svg") || strings.Contains(got, "<details") || !strings.Contains(got, "Not drawn: "+why) {
			t.Errorf("%q is rendered as %s", source, got)
		}
	}
}

func TestOneTextHasOnlySoManyPictures(t *testing.T) {
	got := Plan(strings.Repeat(mermaid("graph TD\na"), maxDiagrams+2))
	if drawn, refused := strings.Count(got, `role="img"`), strings.Count(got, "Not drawn"); drawn != maxDiagrams || refused != 2 {
		t.Errorf("%d are drawn and %d refused", drawn, refused)
	}
}
