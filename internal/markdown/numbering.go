package markdown

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// numbering is the "Step 2:" in front of a title.
type numbering struct {
	// label is the word that goes with the number, in lower case. It may be empty.
	label string
	// number is in ASCII digits, whatever was written: "2", or "2.1".
	number string
	// arabic is false for letters, and Roman and Chinese numerals.
	arabic bool
	// separated says that punctuation or the end of the line follows the number.
	separated bool
	// title is what follows, with its emphasis balanced.
	title string
}

const (
	digitsPattern = `\p{Nd}{1,3}(?:[.．]\p{Nd}{1,3})*`
	hanPattern    = `[一二三四五六七八九十]{1,3}`
	wordsPattern  = `(?i:one|two|three|four|five|six|seven|eight|nine|ten)`
	// A separator, a space or the end has to follow, unless the number is closed in itself.
	afterPattern = `(?P<close>\*\*|__)?(?:(?P<separator>\s*[:：、．）]|[.)\]](?:\s|$|\*\*|__)|\s+[-–—|·]+\s|\s*[–—]+|\s*$)|\s)`
)

// numberingPatterns are tried in order, after leading symbols and emphasis.
var numberingPatterns = []*regexp.Regexp{
	// 第一步, 第 2 阶段, 1단계
	regexp.MustCompile(`^[第제]?\s*(?P<number>` + digitsPattern + `|` + hanPattern + `)\s*` +
		`(?P<label>步骤|步驟|步|阶段|階段|段階|部分|단계)` + afterPattern),
	// 1. Adım:, 2. lépés:
	regexp.MustCompile(`^(?P<number>\d{1,3})\.\s*(?P<label>(?i:schritt|adım|aşama|lépés|krok|vaihe))(?P<separator>\s*[:–—-])`),
	// 1., (2), 3.1, 4b), 五、
	regexp.MustCompile(`^[(（\[]?(?P<number>` + digitsPattern + `|` + hanPattern + `)[a-z]?` + afterPattern),
	// IV., B)
	regexp.MustCompile(`^(?P<number>[IVX]{1,5}|[A-H])(?P<separator>[.)])\s`),
	// ①, 1️⃣, 1.安装
	regexp.MustCompile(`^(?P<number>[①-⑳])(?P<separator>\s*)`),
	regexp.MustCompile(`^(?P<number>\d)(?P<separator>\x{fe0f}?\x{20e3})`),
	regexp.MustCompile(`^(?P<number>\p{Nd}{1,3})(?P<separator>[.)])(?P<title>\pL)`),
	// Step 2:, 手順３, User story #4, 阶段一
	regexp.MustCompile(`^(?P<label>[\pL\pM]{1,20}?(?: [\pL\pM]{1,20}?)?)[\s\p{Zs}-]?[#№]?` +
		`(?P<number>` + digitsPattern + `|` + hanPattern + `)[a-z]?` + afterPattern),
	// Phase II:, Part B, Step one:
	regexp.MustCompile(`^(?P<label>[\pL\pM]{2,20}) (?P<number>[IVX]{1,5}|[A-H]|` + wordsPattern + `)` + afterPattern),
}

var leadPattern = regexp.MustCompile(`^(?:\[[ xX]\]\s*|[\x{2190}-\x{245f}\x{2500}-\x{2bff}\x{1f000}-\x{1faff}\x{fe0f}\x{200d}-\x{200f}【]\s*)*`)

// plainPunctuation keeps the length in bytes, so that offsets carry over.
var plainPunctuation = strings.NewReplacer("\u3000", "   ", "\u00a0", "  ", "\u202f", "   ", "】", "）")

// readNumbering splits a line into its numbering and its title.
func readNumbering(line string) (numbering, bool) {
	line = line[len(leadPattern.FindString(line)):]
	emphasis := ""
	if strings.HasPrefix(line, "**") || strings.HasPrefix(line, "__") {
		emphasis, line = line[:2], line[2:]
		line = line[len(leadPattern.FindString(line)):]
	}
	// Patterns need only the start of the line, and know one kind of space and bracket.
	const longest = 160
	head := plainPunctuation.Replace(line[:min(len(line), longest)])
	for _, pattern := range numberingPatterns {
		m := pattern.FindStringSubmatchIndex(head)
		if m == nil {
			continue
		}
		group := func(name string) (string, bool) {
			i := pattern.SubexpIndex(name)
			if i < 0 || m[2*i] < 0 {
				return "", false
			}
			return head[m[2*i]:m[2*i+1]], true
		}
		var n numbering
		written, _ := group("number")
		label, _ := group("label")
		overrun, _ := group("title")
		_, n.separated = group("separator")
		n.label = strings.ToLower(label)
		n.number, n.arabic = readNumber(written)
		end := m[1] - len(overrun)
		for end < len(line) && !utf8.RuneStart(line[end]) {
			end++ // the rest of a wide space
		}
		n.title = strings.TrimSpace(line[end:])
		if emphasis != "" && !strings.Contains(head[:m[1]], emphasis) {
			if rest, closed := strings.CutPrefix(n.title, emphasis); closed {
				n.title = strings.TrimSpace(rest)
			} else {
				n.title = emphasis + n.title
			}
		}
		return n, true
	}
	return numbering{}, false
}

// value returns the last part of the number.
func (n numbering) value() int {
	v, _ := strconv.Atoi(n.number[strings.LastIndexByte(n.number, '.')+1:])
	return v
}

// successor returns the number that comes next, as 2.2 does after 2.1.
func (n numbering) successor() string {
	return n.prefix() + strconv.Itoa(n.value()+1)
}

// prefix returns all of the number but its last part.
func (n numbering) prefix() string { return n.number[:strings.LastIndexByte(n.number, '.')+1] }

// below reports whether n is earlier than other in the same count, as 2.1 is than 2.3.
func (n numbering) below(other numbering) bool {
	return n.prefix() == other.prefix() && n.value() < other.value()
}

// under reports whether n is a part of parent, as 2.1 is of 2.
func (n numbering) under(parent numbering) bool {
	return parent.number != "" && strings.HasPrefix(n.number, parent.number+".")
}

func readNumber(written string) (number string, arabic bool) {
	first, _ := utf8.DecodeRuneInString(written)
	if unicode.IsDigit(first) {
		return strings.Map(asciiDigit, written), true
	}
	value := 0
	switch {
	case first >= '①' && first <= '⑳':
		value = int(first-'①') + 1
	case unicode.Is(unicode.Han, first):
		for _, r := range written {
			if r == '十' {
				value = max(value, 1) * 10
			} else {
				value += strings.IndexRune("一二三四五六七八九", r)/len("一") + 1
			}
		}
	case strings.Trim(written, "IVX") == "":
		value = 10*strings.Count(written, "X") + 5*strings.Count(written, "V") + strings.Count(written, "I")
		value -= 2 * (strings.Count(written, "IV") + strings.Count(written, "IX"))
	case len(written) == 1:
		value = int(first-'A') + 1
	default:
		before, _, _ := strings.Cut(wordsPattern, strings.ToLower(written))
		value = strings.Count(before, "|") + 1
	}
	return strconv.Itoa(value), false
}

// asciiDigit maps a decimal digit of any script to ASCII, and anything else to
// a dot. Unicode lays digits out in runs of ten that start at zero.
func asciiDigit(r rune) rune {
	if !unicode.IsDigit(r) {
		return '.'
	}
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}
