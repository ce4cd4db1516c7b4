import { scenario } from '../../harness/scenario.ts'
import { recordFilters } from './_lists.ts'
import { addVolume } from './_world.ts'

const LOGIC = [
  ...['ID==a', 'ID!=a', '\nID\t==\na\n', '( ID == a )', '((((ID == a))))', '(ID == a) or (ID == c)'],
  ...[
    'not ID == a',
    'not not ID == a',
    'not (ID == a or ID == c)',
    'not ID == a and ID == c',
    'not ID == a or ID == a',
  ],
  ...['ID == a or ID == c and ID == x', 'not in ID', 'not not in ID', 'any in ID', 'not == a', 'in in in'],
]

const VALUES = [
  ...['ID == `a`', 'ID == "\\x61"', 'ID == "\\141"', 'ID == "\\u0061"', 'ID == "\\U00000061"', 'ID == ""'],
  ...['Name == "n\\xc3\\xa9 c"', 'Name == "né c"', 'ID == "/a"', 'ID == a.b', 'ID == 1.5', '1 in ID', 'a in "/ID"'],
]

const SELECTORS = [
  ...['Parameters.tier == gold', 'Parameters[ "a-b" ] == x', 'Parameters[`tier`] == gold', 'Parameters.a/b == s'],
  ...['Parameters[""] == e', '"/Parameters/a-b" == x', '"/Parameters/a~1b" == s', '"/Parameters/t~0" == q', '"" == a'],
]

const REFUSED = [
  ...[' ', 'ID', 'ID ', 'ID ==', 'ID = a', 'ID > a', "ID == 'a'", 'ID == b-1', 'ID == -', 'ID == +1', 'é', '5'],
  ...['ID == a b', 'ID == a and', 'ID == a and ', 'ID == a or ', 'ID == a AND ID == a', 'ID == a && ID == a'],
  ...['(ID == a', '(ID == a b)', '(ID == a))', '()', '(ID == a)and (ID == a)', 'not(ID == a)', 'not '],
  ...['ID == "a', 'ID == `a', 'ID == "a\\"b"', 'ID == "\\q"', 'ID == "\\400"', 'ID == "\\ud800"', 'ID == "a\nb"'],
  ...['ID == 1a', 'ID == 01', 'ID == 1.', 'ID == 1e3', '"a" == ID', '"a" in 5', 'ID in ["a"]', 'ID contains"a"'],
  ...['ID not ', 'ID is ', 'ID is not ', 'ID is emptyx', 'ID. == a', 'ID[0] == a', 'ID["a" == a', '"/a b" == a'],
  ...['ID == a\nand\n\nID > 3', 'ID == "😀" x', 'any Topologies ', 'any Topologies as t', 'any Topologies as t { }'],
  ...['any Topologies as _ { ID == a }', 'any Topologies as _, _ { ID == a }', 'any Topologies as t { Capacity == 1}'],
  ...['any Topologies as t { ID == a } or ID == c', 'ID == a and any Topologies as t { ID == a }'],
  'not any Topologies as t { ID == a }',
]

export default scenario({}, async (nomad) => {
  await addVolume(nomad, 'a', { Parameters: { tier: 'gold', 'a-b': 'x', 'a/b': 's', '': 'e', 't~': 'q' } })
  await addVolume(nomad, 'b-1')
  await addVolume(nomad, 'c', { Name: 'né c' })
  await recordFilters(nomad, '/v1/volumes?type=csi', [...LOGIC, ...VALUES, ...SELECTORS, ...REFUSED])
})
