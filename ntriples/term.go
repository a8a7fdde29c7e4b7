package ntriples

// Kind tells IRIs, blank nodes and literals apart.
type Kind uint8

// The kinds of term. The zero Kind marks an absent term.
const (
	KindIRI Kind = iota + 1
	KindBlank
	KindLiteral
)

// Term is an RDF term. Terms are comparable, and the zero Term is absent.
type Term struct {
	Kind Kind
	// Value is the IRI, the blank node's label without "_:", or the literal's text.
	Value string
	// Datatype is a literal's datatype IRI; empty for xsd:string and rdf:langString.
	Datatype string
	// Language is a literal's language tag, if any.
	Language string
}

// IRI returns the term for an absolute IRI.
func IRI(iri string) Term { return Term{Kind: KindIRI, Value: iri} }

// Blank returns the blank node with a label.
func Blank(label string) Term { return Term{Kind: KindBlank, Value: label} }

// Literal returns a plain string.
func Literal(text string) Term { return Term{Kind: KindLiteral, Value: text} }

// Triple is a statement. Its Graph is absent in the default graph.
type Triple struct {
	Subject, Predicate, Object, Graph Term
}

// Sink receives statements in document order. An error stops their source.
type Sink func(Triple) error
