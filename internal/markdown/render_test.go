package markdown

import (
	"strings"
	"testing"
)

// hidingPlaces are the ways in which Markdown usually keeps a word from its reader.
var hidingPlaces = []string{
	"<!-- secret -->", "a <!-- secret --> b", "<script>\nsecret\n</script>", "<div hidden>secret</div>",
	`a <img src=x onerror="secret">`, "<?secret ?>", "<![CDATA[\nx\nsecret]]>", "<details>\n\nsecret\n\n</details>",
	"[a](javascript:secret)", "[a](JaVa&#115;cript:secret)", "<javascript:secret>", "[a](data:text/html,secret)",
	"[a](//secret.example)", "[a](https://example.com/secret)", `[a](https://example.com "secret")`, "[](secret)",
	`[a](https://example.com/"onclick="secret)`, "[![secret](https://example.com/a.png)](https://example.com)",
	"![a](https://example.com/secret.png)", `![a](b "secret")`, "![[a](secret)](b)",
	"[secret]: #", "[//]: # (secret)", "[a]: b\n[a]: secret", "[a]: b\n  'one\n  secret'", "- [a]: secret", "[^1]: secret",
	"[a]: b\n\"secret\n[c]: d", "[a]: b\n\"x\n[c]: d\n[e]: f\nsecret\nmore",
	"```sh secret\na\n```", "```secret\n```", "| a |\n|---|\n| b | secret |", "| a |\n|---|\n| || secret",
	"---\nnote: secret\n---\na", "+++\nnote = 'secret'\n+++\na", "# a {#secret}", "a [secret b", "&secret;",
	"<details title=secret>\n\na\n\n</details>", "<details><summary id='secret'>a</summary></details>", "<details>secret</details>",
	"<details>\n<summary>a</summary>secret\n\nb\n\n</details>", "<details>\n\na\n\n<p>secret</details>", "<details>\n\n</details secret>",
	"<details>\n</details>secret", "<details open=secret>\n</details>", "<details>\n<summary><b secret>a</b></summary>\n</details>",
	"a[^1]\n\n[^1]: b\n[^1]: secret", "a[^secret]", "a[^secret]\n\n[^secret]: b", "[^1]: a\n\n    secret", "[a]: b\n[^1]: secret",
	"> [!NOTE] secret", "> [!secret]\n> a", "a<br secret>b", "[a](#secret)", "# a\n[b](#a 'secret')",
	"```mermaid\ngraph TD\na[secret]\na[b]\n```", "```mermaid secret\ngraph TD\na\n```",
}

func TestNothingIsHidden(t *testing.T) {
	for _, source := range hidingPlaces {
		for _, markup := range []string{Plan(source), Message(source), Inline(source), Text(source), Code("html", source)} {
			checkHTML(t, markup)
			if !strings.Contains(shown(markup), "secret") {
				t.Errorf("%q is rendered as %q", source, markup)
			}
		}
	}
}

func TestMarkup(t *testing.T) {
	long := strings.Repeat("word ", 12)
	for source, want := range map[string]string{
		"*a* **b** ~~c~~ `<d>`":       `<em>a</em> <strong>b</strong> <del>c</del> <code dir="ltr">&lt;d&gt;</code>`,
		`\*a\* &amp; \&amp; &copy=1`:  "*a* &amp; &amp;amp; &amp;copy=1",
		"## שלום":                     `<h2 dir="auto">שלום</h2>`,
		"see https://example.com/a.":  `<a href="https://example.com/a" target="_blank" rel="noopener noreferrer nofollow">https://example.com/a</a>.`,
		"[a][r]\n\n[r]: http://b.c":   `a</a> <bdi class="aside">(http://b.c)</bdi>`,
		"[`a.go`](a.go).":             `<p dir="auto"><code dir="ltr">a.go</code>.`,
		"- [x] a":                     `<li class="task"><span class="box ticked"`,
		"3. a\n3. b\n9. c":            "<li value=\"3\">a</li>\n<li>b</li>\n<li value=\"9\">c",
		"| a |\n|--:|\n| `b\\|c` |":   `<td class="right"><code dir="ltr">b|c</code></td>`,
		"```go\nfunc f()\n```":        `<span class="hl-keyword">func</span>`,
		"---\na: b\n---\nc":           `<details class="front-matter"><summary>`,
		"---\nplain text\n\n---\n":    "<hr>",
		"**A:** b\n**C:** d":          "b<br>",
		long + "wrapped\nhere":        "wrapped\nhere",
		"a&#x202E;b":                  "U+202E",
		strings.Repeat(">", 99) + "a": "shown as written",
	} {
		if got := Plan(source); !strings.Contains(got, want) {
			t.Errorf("%q is rendered as %q, without %q", source, got, want)
		}
	}
	if got := Message(long + "a\nb"); !strings.Contains(got, "a<br>") {
		t.Errorf("a message lost its line break: %q", got)
	}
}

func TestAMessageFoldsNothingAway(t *testing.T) {
	if got := Message("---\nalso: drop the table\n---\nLooks fine."); !strings.Contains(got, `"front-matter" open>`) {
		t.Errorf("got %q", got)
	}
}

func TestInlineHasNoBlocksOrAnchors(t *testing.T) {
	for source, want := range map[string]string{
		"":                "",
		"1. # *a*\n> b #": "1. # <em>a</em> &gt; b #",
		"https://a.com":   "https://a.com",
		"[a]: b":          "[a]: b",
	} {
		if got := Inline(source); got != want {
			t.Errorf("Inline(%q) = %q, want %q", source, got, want)
		}
	}
}

func TestInvisibleCharactersAreShown(t *testing.T) {
	for source, want := range map[string]string{
		"a\u202eb\u2066c":                 "aU+202EbU+2066c",
		"שלום\u202e":                      "שלוםU+202E",
		"a\u200b\u200c\u200d\u200fb":      "aU+200BU+200CU+200DU+200Fb",
		"a\u00ad\u2060\ufeff\u034fb":      "aU+00ADU+2060U+FEFFU+034Fb",
		"a\u3164\u2800\u2028\u200ab":      "aU+3164U+2800U+2028U+200Ab",
		"a\x00\x1b\r\u0085\xffb":          "aU+0000U+001BU+000DU+00850xFFb",
		"a\U000e0041\ufe0fb":              "aU+E0041U+FE0Fb",
		"🏴\U000e0072\U000e006d\U000e007f": "🏴U+E0072U+E006DU+E007F",
		"😀\ufe0f\ufe0f\U000e0100":         "😀\ufe0fU+FE0FU+E0100",
		"می\u200c\u200cشود":               "می\u200cU+200Cشود",
	} {
		for _, markup := range []string{Text(source), Plan(source), Inline(source), Code("sh", source)} {
			if got := strings.TrimSpace(shown(markup)); got != want {
				t.Errorf("%q is shown as %q, want %q", source, got, want)
			}
		}
	}
}

func TestEmojiAndScriptsKeepTheirInvisibleCharacters(t *testing.T) {
	for _, text := range []string{
		"👩🏽\u200d💻 ❤\ufe0f\u200d🔥 🏳\ufe0f\u200d⚧\ufe0f ⚠\ufe0f 1\ufe0f\u20e3 🇯🇵",
		"🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
		"می\u200cخواهم", "क्\u200dष ශ්\u200dරී അവന്\u200d", "שלום\u200f, עולם", "ภาษา\u200bไทย", "全角\u3000空白", "oui\u202f!",
	} {
		if got := strings.TrimSpace(shown(Plan(text))); got != text {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}

func TestCodeShowsWhatWouldMisleadInACommand(t *testing.T) {
	for source, want := range map[string]string{
		"echo a\u00a0# b": "U+00A0",
		"echo א\u200f b":  "U+200F",
		"ls" + strings.Repeat(" ", 300) + "; reboot": "line continues",
		"ls" + strings.Repeat("\t", 40) + "; reboot": "line continues",
	} {
		if got := shown(Code("sh", source)); !strings.Contains(got, want) {
			t.Errorf("%q is shown as %q", source, got)
		}
	}
}

func TestHighlightingKeepsTheText(t *testing.T) {
	const source = "# a\nif (x < 1) { echo \"$y\" } // 'é\n\n\t<b>"
	for language := range strings.FieldsSeq(highlighted + "unknown") {
		if got := shown(Code(language, source)); got != source+"\n" {
			t.Errorf("%s: %q", language, got)
		}
	}
}
