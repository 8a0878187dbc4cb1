package csplib

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// value is a whole number, or a list of values.
type value struct {
	line   int
	isList bool
	number int
	items  []value
}

// parameter is a named value.
type parameter struct {
	name string
	value
}

func errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
}

type token struct {
	text string // empty at the end of the file
	line int
}

var (
	// The comments are those of MiniZinc, ASP and Essence.
	lexeme   = regexp.MustCompile(`(?s)(/\*.*?\*/|%\*.*?\*%|(?:[%$]|//|#[ \t]|language\b)[^\n]*)|-?\d+(?:\.0\b)?|#?[\pL_][\pL\d_]*|\.\.|[^\s\pZ]`)
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	closerOf = map[string]string{"[": "]", "(": ")", "{": "}"}
)

// file is what an instance file says, in any of its forms.
type file struct {
	parameters []parameter
	// The number of the first row and column, in the lists named init and blocks.
	queensFrom, blocksFrom int
}

// parser reads as much of each language as files of whole numbers need.
type parser struct{ tokens []token }

func newParser(text string) *parser {
	text = lineEnds.Replace(strings.ToLower(text))
	var p parser
	line, last, counted := 1, 1, 0
	for _, at := range lexeme.FindAllStringSubmatchIndex(text, -1) {
		line, counted = line+strings.Count(text[counted:at[0]], "\n"), at[0]
		if isComment := at[2] >= 0; !isComment {
			p.tokens, last = append(p.tokens, token{text[at[0]:at[1]], line}), line
		}
	}
	p.tokens = append(p.tokens, token{line: last})
	return &p
}

// parse tells the forms apart by how they begin, since a pipe has no file name.
func parse(text string) (f file, err error) {
	switch p := newParser(text); {
	case p.accept("{"):
		f.parameters, err = p.object()
	case p.tokens[0].text == "#const" || len(p.tokens) > 1 && p.tokens[1].text == "(":
		f.queensFrom, f.blocksFrom = 1, 1
		f.parameters, err = p.facts()
	default:
		f.blocksFrom = 1
		f.parameters, err = p.assignments()
	}
	return f, err
}

// assignments reads Essence's "letting n = 8" and MiniZinc's "n = 8;".
func (p *parser) assignments() (parameters []parameter, err error) {
	for !p.atEnd() {
		p.accept("letting")
		name := p.take()
		if !p.accept("=") && !p.accept("be") {
			return nil, errorAt(name.line, `expected a parameter, such as n = 8, {"n": 8} or num(1..8), but found %.20q`, name.text)
		}
		v, err := p.value(0)
		if err != nil {
			return nil, err
		}
		parameters = append(parameters, parameter{name.text, v})
		p.accept(";")
	}
	return parameters, nil
}

// object reads the rest of a JSON object. Package json would not keep the line of each value.
func (p *parser) object() (parameters []parameter, err error) {
	for !p.accept("}") {
		p.acceptQuote()
		name := p.take()
		if p.acceptQuote(); !p.accept(":") {
			return nil, unexpected(name, `a field, such as "n": 8, or }`)
		}
		v, err := p.value(0)
		if err != nil {
			return nil, err
		}
		parameters = append(parameters, parameter{name.text, v})
		if next := p.tokens[0]; !p.accept(",") && next.text != "}" {
			return nil, unexpected(next, "a comma or }")
		}
	}
	if !p.atEnd() {
		return nil, unexpected(p.take(), "nothing after the closing }")
	}
	return parameters, nil
}

func (p *parser) acceptQuote() {
	if strings.ContainsAny(p.tokens[0].text, `"'“”‘’`) {
		p.take()
	}
}

func (p *parser) atEnd() bool { return p.tokens[0].text == "" }

func (p *parser) take() token {
	next := p.tokens[0]
	if len(p.tokens) > 1 {
		p.tokens = p.tokens[1:]
	}
	return next
}

func (p *parser) accept(text string) bool {
	return p.tokens[0].text == text && p.take().text == text
}

func (p *parser) value(depth int) (value, error) {
	const deepest = 2
	p.acceptQuote()
	first := p.take()
	p.acceptQuote()
	closer, isList := closerOf[first.text]
	v := value{line: first.line, isList: isList}
	if !isList || depth == deepest {
		var err error
		if v.number, err = strconv.Atoi(strings.TrimSuffix(first.text, ".0")); err != nil {
			return v, unexpected(first, "a whole number")
		}
		return v, nil
	}
	for p.skipIndexDomain(); !p.accept(closer); p.skipIndexDomain() {
		item, err := p.value(depth + 1)
		if err != nil {
			return v, err
		}
		v.items = append(v.items, item)
		if next := p.tokens[0]; !p.accept(",") && next.text != closer && next.text != ";" {
			return v, unexpected(next, "a comma or "+closer)
		}
	}
	return v, nil
}

// skipIndexDomain passes over the "; int(1..k)" that may end a matrix.
func (p *parser) skipIndexDomain() {
	if len(p.tokens) > 2 && p.tokens[0].text == ";" && p.tokens[1].text == "int" {
		for !p.atEnd() && !p.accept(")") {
			p.take()
		}
	}
}

func unexpected(found token, want string) error {
	if found.text == "" {
		return errorAt(found.line, "expected %s, but the file ends", want)
	}
	return errorAt(found.line, "expected %s, but found %.20q", want, found.text)
}
