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

// parameter is one "letting name = value".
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
	lexeme   = regexp.MustCompile(`-?\d+|[\pL_][\pL\d_]*|\.\.|[^\s\pZ]`)
	lineEnd  = regexp.MustCompile(`\r\n|\r|\n`)
	closerOf = map[string]string{"[": "]", "(": ")", "{": "}"}
)

// parser reads as much of Essence as parameter files of whole numbers need.
type parser struct{ tokens []token }

func parse(text string) (parameters []parameter, err error) {
	var p parser
	last := 1
	for i, line := range lineEnd.Split(text, -1) {
		code, _, _ := strings.Cut(strings.ToLower(line), "$")
		words := lexeme.FindAllString(code, -1)
		if len(words) == 0 || words[0] == "language" {
			continue
		}
		for _, word := range words {
			p.tokens, last = append(p.tokens, token{word, i + 1}), i+1
		}
	}
	for p.tokens = append(p.tokens, token{line: last}); p.tokens[0].text != ""; {
		p.accept("letting")
		name := p.take()
		if !p.accept("=") && !p.accept("be") {
			return nil, errorAt(name.line, "expected a parameter, such as letting n = 8, but found %.20q", name.text)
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
	first := p.take()
	closer, isList := closerOf[first.text]
	v := value{line: first.line, isList: isList}
	if !isList || depth == deepest {
		var err error
		if v.number, err = strconv.Atoi(first.text); err != nil {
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
		for p.tokens[0].text != "" && !p.accept(")") {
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
