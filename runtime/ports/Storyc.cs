// Plays a character from `storyc export --format json`, as storyc_runtime plays its module.
//
//   var odo = new Storyc.Character(textAsset.text);
//   var guidance = odo.Guide(scene, new Storyc.Options { Variables = variables, Chapter = 2 });
//   state = odo.Advance(state, action).State;
//
// C# 6 on .NET Standard, with no reflection. Words, wording and Unicode's tables come
// from the export, since each engine's own differ. Lengths are in code points.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using Fields = System.Collections.Generic.Dictionary<string, object>;

namespace Storyc
{
    public sealed class StorycException : Exception
    {
        public StorycException(string message) : base(message) { }
    }

    /// <summary>What a game knows beyond the scene. Each is optional.</summary>
    public sealed class Options
    {
        public string State;
        public int? Chapter;
        /// <summary>Booleans, numbers and strings. Names that the character does not use are ignored.</summary>
        public IDictionary<string, object> Variables;
        /// <summary>Text or a whole number, which decides this turn's chances.</summary>
        public object Seed;
        /// <summary>To whom the newest line is spoken.</summary>
        public string To;
        public IDictionary<string, bool?> Facts;
        /// <summary>Given the scene and a question. If yours must wait, ask it Open, add to Facts, and call again.</summary>
        public Func<string, string, bool?> Checker;
    }

    /// <summary>A chat message. The fields have the names that a model's server expects in JSON.</summary>
    [Serializable]
    public sealed class Message
    {
        public string role;
        public string content;
    }

    public sealed class Guidance
    {
        public List<string> Statements;
        /// <summary>The questions that nothing answered.</summary>
        public List<string> Open;
        public List<Message> Messages;
        /// <summary>The facts that match no question of the character.</summary>
        public List<string> UnmatchedFacts;
    }

    public sealed class Step
    {
        public string State;
        /// <summary>The state as Python saves it.</summary>
        public Fields Saved;
        public List<string> Open;
    }

    public sealed class Character
    {
        public const int Format = 1;
        const int SavedFormat = 1;

        public readonly string Name;
        readonly Fields data;
        readonly List<Fields> body;
        readonly Words words;
        readonly Reader reader;
        readonly HashSet<string> questions;
        readonly Memory memory;
        readonly Prompt prompt;

        /// <summary>From the text of an export.</summary>
        public Character(string json) : this(Json.Read(json) as Fields) { }

        /// <summary>From what Json.Read makes of an export.</summary>
        public Character(Fields export)
        {
            data = export;
            if (data == null || !(data.Get("storyc") is double))
                throw new StorycException("This is no character. Pass what `storyc export --format json` wrote.");
            if (data.Number("storyc") > Format)
                throw new StorycException($"The export has format {data["storyc"]}, and this file reads {Format}. Upgrade Storyc.cs.");
            var runtime = data.Part("runtime");
            Name = data.Text("character");
            body = data.Items<Fields>("sections").SelectMany(section => section.Items<Fields>("body")).ToList();
            words = new Words(runtime);
            reader = new Reader(words, runtime.Part("scene"));
            questions = new HashSet<string>(QuestionsIn(body.Concat(data.Items<Fields>("machine"))));
            memory = new Memory(data.Items<Fields>("lines"), words, runtime.Part("recall"));
            prompt = new Prompt(Name, words, runtime.Part("prompt"));
        }

        /// <summary>What guides the character in a scene, which has one action a line.</summary>
        public Guidance Guide(string scene, Options options = null)
        {
            if (scene == null) throw new StorycException("The scene was null. Pass text, one action a line.");
            options = options ?? new Options();
            var turn = new Turn(data, scene, options);
            var inquiry = new Inquiry(reader, scene, options);
            var given = Reached(body, turn, inquiry.Answer).ToList();
            var statements = StatementsIn(given);

            // A writer's own "If pressed, she lies." is there when no question is unsure.
            var sure = new HashSet<string>(StatementsIn(Reached(body, turn, inquiry.UnsureAsNo)));
            var conditional = statements
                .Where(each => inquiry.Unsure && each.StartsWith("If ", StringComparison.Ordinal) && !sure.Contains(each))
                .ToList();
            var plain = statements.Except(conditional).ToList();
            turn.Resting = true;
            var always = new HashSet<string>(StatementsIn(Reached(body, turn, inquiry.SubjectsAlone)));
            var now = plain.Where(each => !always.Contains(each)).Concat(conditional);

            var examples = given.Where(node => node.ContainsKey("exchange"))
                .Select(node => node.Items<string>("exchange"))
                .GroupBy(lines => string.Join("\n", lines), (key, same) => same.First())
                .ToList();
            var recalled = memory.Recall(inquiry.Newest, Name, turn);
            return new Guidance
            {
                Statements = plain.Concat(conditional).ToList(),
                Open = inquiry.Open,
                Messages = prompt.Messages(plain.Where(always.Contains), now, examples, recalled, inquiry.Heard),
                UnmatchedFacts = options.Facts?.Keys.Where(fact => !questions.Contains(fact)).ToList() ?? new List<string>(),
            };
        }

        /// <summary>Move on by one action, from the last step's State or Saved, or from null.</summary>
        public Step Advance(object saved, string action, Options options = null)
        {
            if (action == null) throw new StorycException("The action was null. Pass text.");
            options = options ?? new Options();
            var loaded = Loaded(saved ?? Turn.Unactivated);
            var state = loaded.Text("state");
            if (!data.Items<string>("states").Contains(state)) state = data.Part("renamed_states").Text(state) ?? state;
            var turn = new Turn(data, action, new Options { State = state, Variables = options.Variables });
            var inquiry = new Inquiry(reader, action, options);
            loaded["state"] = state = FirstMove(data.Items<Fields>("machine"), turn, inquiry) ?? state;
            return new Step { State = state, Saved = loaded, Open = inquiry.Open };
        }

        static Fields Loaded(object given)
        {
            if (given is string) return new Fields { ["format"] = SavedFormat, ["state"] = given };
            var saved = given as Fields;
            if (saved == null || Json.KindOf(saved.Get("format")) != "number" || !(saved.Get("state") is string))
                throw new StorycException($"{Json.Shown(given)} is not a saved state. Pass what Advance gave.");
            if (saved.Number("format") != SavedFormat)
                throw new StorycException($"The saved state has format {saved["format"]}, and this file reads {SavedFormat}. Upgrade Storyc.cs.");
            if (saved.ContainsKey("chances"))
                throw new StorycException("The saved state has chances, which only Python keeps. Pass its state's name.");
            return new Fields(saved);
        }

        /// <summary>The statements and exchanges that a turn reaches, in order.</summary>
        static IEnumerable<Fields> Reached(List<Fields> block, Turn turn, Func<Fields, bool?> answer)
        {
            foreach (var node in block)
            {
                if (node.ContainsKey("statement") || node.ContainsKey("exchange"))
                {
                    yield return node;
                    continue;
                }
                var outcome = node.ContainsKey("question") ? answer(node) : turn.Holds(node);
                var arm = outcome == null ? "unknown" : outcome.Value ? "yes" : "no";
                foreach (var found in Reached(node.Items<Fields>(arm), turn, answer)) yield return found;
            }
        }

        /// <summary>The state that the first move reached names, or null. No later question is asked.</summary>
        static string FirstMove(List<Fields> block, Turn turn, Inquiry inquiry)
        {
            foreach (var node in block)
            {
                if (node.ContainsKey("move")) return node.Text("move");
                var outcome = node.ContainsKey("question") ? inquiry.Answer(node) == true : turn.Holds(node);
                var state = FirstMove(node.Items<Fields>(outcome ? "yes" : "no"), turn, inquiry);
                if (state != null) return state;
            }
            return null;
        }

        static IEnumerable<string> QuestionsIn(IEnumerable<Fields> block) =>
            block.SelectMany(node => QuestionsIn(new[] { "yes", "no", "unknown" }.SelectMany(arm => node.Items<Fields>(arm)))
                .Concat(node.ContainsKey("question") ? new[] { node.Text("question") } : new string[0]));

        static List<string> StatementsIn(IEnumerable<Fields> nodes) =>
            nodes.Select(node => node.Text("statement")).Where(text => text != null).Distinct().ToList();
    }

    /// <summary>What a game knows beyond the scene: storyc_runtime/turns.py.</summary>
    sealed class Turn
    {
        public const string Unactivated = "unactivated";

        public readonly int? Chapter;
        public bool Resting;
        readonly string state;
        readonly string seed;
        readonly Fields variables = new Fields();

        public Turn(Fields data, string scene, Options options)
        {
            var states = data.Items<string>("states");
            var chapters = data.Number("chapters");
            var given = options.Seed ?? scene;
            Chapter = options.Chapter;
            if (Chapter < 1) throw new StorycException($"The chapter was {Chapter}. Give a number, from 1.");
            if (chapters > 0 && Chapter > chapters) throw new StorycException($"There is no chapter {Chapter}. Give 1 to {chapters}.");
            if (!(given is string || given is int || given is long || given is uint || given is ulong))
                throw new StorycException($"The seed was {Json.Shown(given)}. Give text or a whole number.");
            if (options.State != null && states.Count > 0 && !states.Contains(options.State))
                throw new StorycException($"There is no state {Json.Shown(options.State)}. Use {string.Join(", ", states.Select(Json.Shown))}.");
            state = options.State ?? Unactivated;
            seed = Convert.ToString(given, CultureInfo.InvariantCulture);
            foreach (var usual in data.Part("variables"))
            {
                object value;
                if (options.Variables == null || !options.Variables.TryGetValue(usual.Key, out value)) value = usual.Value;
                var kind = Json.KindOf(usual.Value);
                if (Json.KindOf(value) != kind)
                    throw new StorycException($"The variable {Json.Shown(usual.Key)} was {Json.Shown(value)}. Give a {kind}.");
                variables[usual.Key] = value;
            }
        }

        public bool Holds(Fields node)
        {
            if (node.ContainsKey("compare")) return Compares(node.Items<object>("compare"));
            if (Resting) return false;
            if (node.ContainsKey("chance")) return Draw(node.Text("name")) < node.Number("chance");
            if (node.ContainsKey("state")) return state == node.Text("state");
            var span = node.Items<object>("chapters");
            return Chapter != null && (double)span[0] <= Chapter.Value && (span[1] == null || Chapter.Value <= (double)span[1]);
        }

        /// <summary>Whether [name, operator, value or {variable: name}] holds. With a name missing, it does not.</summary>
        public bool Compares(List<object> comparison)
        {
            var left = variables.Get((string)comparison[0]);
            var sign = (string)comparison[1];
            var other = comparison[2] as Fields;
            var right = other == null ? comparison[2] : variables.Get(other.Text("variable"));
            if (left == null || right == null) return false;
            // A script's bare `if count:` is written `count == true`.
            if (comparison[2] is bool) left = left is string ? (string)left != "" : NumberOf(left) != 0;
            if ((left is string) != (right is string)) return sign == "!=";
            var order = left is string ? OrderOf((string)left, (string)right) : NumberOf(left).CompareTo(NumberOf(right));
            if (order == 0) return sign == "==" || sign == "<=" || sign == ">=";
            return sign == "!=" || sign[0] == (order < 0 ? '<' : '>');
        }

        // By way of decimal, a game's 0.1f equals the script's 0.1.
        static double NumberOf(object value) =>
            value is float && Math.Abs((float)value) < 1e7 ? (double)(decimal)(float)value : Convert.ToDouble(value);

        static int OrderOf(string left, string right)
        {
            List<int> a = Words.Points(left), b = Words.Points(right);
            return a.Zip(b, (x, y) => x - y).Where(gap => gap != 0).DefaultIfEmpty(a.Count - b.Count).First();
        }

        /// <summary>A number from 0 up to 1: FNV-1a, finished with murmur3's fmix32.</summary>
        double Draw(string name)
        {
            unchecked
            {
                var hash = 0x811c9dc5;
                foreach (var each in Encoding.UTF8.GetBytes(seed + "\n" + name)) hash = (hash ^ each) * 0x01000193;
                hash = (hash ^ (hash >> 16)) * 0x85ebca6b;
                hash = (hash ^ (hash >> 13)) * 0xc2b2ae35;
                return (hash ^ (hash >> 16)) / 4294967296.0;
            }
        }
    }

    /// <summary>One scene's answers: the game's facts, else the exact answer, else the checker's.</summary>
    sealed class Inquiry
    {
        public readonly List<string> Newest;
        /// <summary>As checkers and the playing model read it. Recall and chance get the game's text.</summary>
        public readonly List<string> Heard;
        public readonly List<string> Open = new List<string>();
        readonly Dictionary<string, bool?> answers = new Dictionary<string, bool?>();
        readonly Reader reader;
        readonly List<Reader.Line> lines;
        readonly Options options;

        public Inquiry(Reader reader, string scene, Options options)
        {
            this.reader = reader;
            this.options = options;
            Newest = reader.Words.NewestLines(scene);
            Heard = reader.Addressed(Newest, options.To ?? "");
            lines = Heard.ConvertAll(reader.Read);
        }

        public bool Unsure => answers.ContainsValue(null);

        public bool? Answer(Fields node)
        {
            var question = node.Text("question");
            bool? answer;
            if (answers.TryGetValue(question, out answer)) return answer;
            if (options.Facts == null || !options.Facts.TryGetValue(question, out answer))
            {
                answer = Exact(node) ?? options.Checker?.Invoke(string.Join("\n", Heard), question);
                if (answer == null) Open.Add(question);
            }
            return answers[question] = answer;
        }

        public bool? UnsureAsNo(Fields node)
        {
            bool? answer;
            answers.TryGetValue(node.Text("question"), out answer);
            return answer ?? false;
        }

        /// <summary>What a subject brings up is something to know, whoever spoke last.</summary>
        public bool? SubjectsAlone(Fields node) => node.Part("exact")?.Text("kind") == "subject" ? Exact(node) : null;

        bool? Exact(Fields node) => node.ContainsKey("exact") ? reader.Answer(node.Part("exact"), Heard, lines) : null;
    }

    /// <summary>Reading lines of a scene: storyc_runtime/words.py.</summary>
    sealed class Words
    {
        static readonly string Addressee = @"\(to (" + Letters(@"():：<\[", "1,40") + @")\)";
        static readonly Regex SpokenAddress = new Regex("^(" + Letters(":：", "1,80") + ") " + Addressee + "([:：].*)$");
        static readonly Regex NarratedAddress = new Regex("^()" + Addressee + " (.*)$");

        readonly Fields lists, folds;
        readonly int[] letters, digits, spaces, breaks, unspaced, lowerCase;
        readonly HashSet<string> filler;
        readonly List<string> endings;

        public Words(Fields runtime)
        {
            var unicode = runtime.Part("unicode");
            Func<string, int[]> table = name => unicode.Items<double>(name).Select(edge => (int)edge).ToArray();
            letters = table("letters");
            digits = table("digits");
            spaces = table("spaces");
            breaks = table("breaks");
            unspaced = table("unspaced");
            lowerCase = table("small");
            folds = unicode.Part("folds");
            lists = runtime.Part("words");
            filler = new HashSet<string>(lists.Items<string>("filler"));
            endings = lists.Items<string>("endings");
        }

        /// <summary>A pattern for so many code points, none of them one of these.</summary>
        public static string Letters(string but, string count) => "(?:[^" + but + @"\udc00-\udfff][\udc00-\udfff]?){" + count + "}";

        public static List<int> Points(string text)
        {
            var points = new List<int>(text.Length);
            for (var at = 0; at < text.Length; at++)
                points.Add(char.IsSurrogatePair(text, at) ? char.ConvertToUtf32(text[at], text[++at]) : text[at]);
            return points;
        }

        public static string TextOf(int point) => point > 0xffff ? char.ConvertFromUtf32(point) : ((char)point).ToString();

        public static string TextOf(IEnumerable<int> points)
        {
            var text = new StringBuilder();
            foreach (var point in points)
            {
                if (point > 0xffff) text.Append(TextOf(point));
                else text.Append((char)point);
            }
            return text.ToString();
        }

        public static int Size(string text) => Points(text).Count;

        /// <summary>`edges` has the first code point of each range, and the one after its last.</summary>
        static bool Within(int[] edges, int point)
        {
            int low = 0, high = edges.Length;
            while (low < high)
            {
                var middle = (low + high) / 2;
                if (edges[middle] <= point) low = middle + 1;
                else high = middle;
            }
            return low % 2 == 1;
        }

        static bool Among(string marks, int point) => point <= 0xffff && marks.IndexOf((char)point) >= 0;

        bool IsAlnum(int point) => Within(letters, point) || Within(digits, point);

        public bool IsWord(int point) => point == '_' || IsAlnum(point);

        public bool IsSmall(string word) => Within(lowerCase, Points(word)[0]);

        public string Folded(IEnumerable<int> points) => string.Concat(points.Select(TextOf).Select(each => folds.Text(each) ?? each));

        /// <summary>The parts between the letters in these ranges, but for empty ones.</summary>
        static List<string> Split(string text, int[] edges)
        {
            var parts = new List<string>();
            for (int at = 0, start = 0; at <= text.Length; at++)
            {
                if (at < text.Length && !Within(edges, text[at])) continue;
                if (at > start) parts.Add(text.Substring(start, at - start));
                start = at + 1;
            }
            return parts;
        }

        public List<string> Split(string text) => Split(text, spaces);

        public string OneLine(string text) => string.Join(" ", Split(text, spaces));

        public List<string> NewestLines(string scene) =>
            Enumerable.Reverse(Split(scene, breaks)).Where(row => OneLine(row) != "")
                .Take((int)lists.Number("scene_lines")).Reverse().ToList();

        /// <summary>A line with single spaces and no `(to Name)`, and that name if any.</summary>
        public string Unaddressed(string line, out string to)
        {
            var row = OneLine(line);
            var found = row.Contains("(to ") ? SpokenAddress.Match(row) : null;
            if (found?.Success == false) found = NarratedAddress.Match(row);
            to = found?.Groups[2].Value ?? "";
            return to == "" ? row : found.Groups[1].Value + found.Groups[3].Value;
        }

        /// <summary>A line's words, its speaker, and to whom. Narration has no speaker.</summary>
        public string Speech(string line, out string who, out string to)
        {
            var row = Unaddressed(line, out to);
            var colon = row.IndexOfAny(new[] { ':', '：' });
            var spaced = colon + 1 < row.Length && row[colon + 1] == ' ';
            who = colon > 0 && (spaced || row[colon] == '：') && IsSpeaker(row.Substring(0, colon)) ? row.Substring(0, colon) : "";
            return who == "" ? row : row.Substring(colon + (spaced ? 2 : 1));
        }

        public string Speech(string line)
        {
            string who, to;
            return Speech(line, out who, out to);
        }

        bool IsSpeaker(string who)
        {
            var name = Points(who);
            if (name.All(each => each == '?')) return true;
            var plain = name.All(each => IsWord(each) || Among(" .'’&-", each));
            return plain && IsAlnum(name[0]) && name.Count <= 40 && Split(who, spaces).Count <= 4;
        }

        public bool IsQuestion(string text)
        {
            var row = Points(text);
            return row.Any(each => Among("?？", each)) || lists.Items<string>("openings").Any(opening =>
                (row.Count <= opening.Length || !IsWord(row[opening.Length])) && Folded(row.Take(opening.Length)) == opening);
        }

        /// <summary>The stems of the words that carry meaning, each once, in order.</summary>
        public List<string> Subjects(string text)
        {
            // The spaces end the last word, and leave room to look ahead.
            var row = Points(Folded(Points(text)).Replace('’', '\'') + "  ");
            Func<int, bool> inWord = point => IsAlnum(point) && !Within(unspaced, point);
            Func<int, bool> small = point => point >= 'a' && point <= 'z';
            var stems = new List<string>();
            for (var at = 0; at < row.Count - 2;)
            {
                if (!inWord(row[at]))
                {
                    // Scripts without spaces are read in overlapping pairs of letters.
                    if (Within(unspaced, row[at]) && Within(unspaced, row[at + 1])) stems.Add(TextOf(row.GetRange(at, 2)));
                    at++;
                    continue;
                }
                var word = new List<int>();
                var clipped = "";
                while (inWord(row[at])) word.Add(row[at++]);
                if (row[at] == '\'' && small(row[at + 1]))
                    for (at++; small(row[at]); at++) clipped += (char)row[at];
                var lone = word.Count == 1 && Within(letters, word[0]);
                if (clipped != "t" && !lone && !filler.Contains(TextOf(word))) stems.Add(Stem(word));
            }
            return stems.Distinct().ToList();
        }

        string Stem(List<int> row)
        {
            var word = TextOf(row);
            var end = row.Count;
            var ending = endings.Find(each => row.Count - each.Length >= 3 && word.EndsWith(each, StringComparison.Ordinal));
            if (ending != null && !(ending == "s" && Among("su", row[end - 2]))) end -= ending.Length;
            if (end > 3 && (Among("eiy", row[end - 1]) || row[end - 1] == row[end - 2])) end--;
            return TextOf(row.Take(end));
        }

        public List<string> Kin(string stem) => lists.Part("kin").Items<string>(stem);

        /// <summary>The mean length of some lines, or 0 if words cannot be counted.</summary>
        public int UsualLength(List<string> lines)
        {
            var mean = lines.Sum(line => Split(line, spaces).Count) / (double)Math.Max(lines.Count, 1);
            var whole = (int)Math.Round(mean, MidpointRounding.ToEven);
            return whole > 2 ? whole : 0;
        }
    }

    /// <summary>Who acts in a line, to whom, and who is named: storyc_runtime/scene.py and exact.py.</summary>
    sealed class Reader
    {
        static readonly Regex Speech = new Regex(@"^(?!\[)(" + Words.Letters(":：", "1,80") + ")(?:: |： ?|:$)(.*)$");
        // "After dark, Odo waves." and "Odo, the engineer, waves." are both "Odo waves."
        static readonly Regex Opening = new Regex("^([A-Za-z]+)(?![A-Za-z0-9])" + Words.Letters(",", "0,70") + ", (?!and )");
        static readonly Regex Participle = new Regex("^[A-Za-z]+(?:ing|ly|ed(?= (?:by|at|with)[ ,]|,))(?![A-Za-z0-9])");
        static readonly Regex Aside = new Regex("^((?:[A-Z][^ ,]* ){0,2}[A-Z][^ ,.]*), (?!and )[a-z][^,]*, ");

        public readonly Words Words;
        readonly Fields lists;

        public sealed class Line
        {
            public string Subject, Text, To;
            public bool Spoken;
        }

        public Reader(Words words, Fields lists)
        {
            Words = words;
            this.lists = lists;
        }

        /// <summary>The rows, with the newest marked as addressed to someone.</summary>
        public List<string> Addressed(List<string> rows, string to)
        {
            to = Words.TextOf(Words.Points(Words.OneLine(string.Join(" ", to.Split("():：<[".ToCharArray())))).Take(40));
            if (to == "" || rows.Count == 0) return rows;
            string former;
            var row = Words.Unaddressed(rows.Last(), out former);
            var line = Read(row);
            var marked = line.Spoken ? $"{line.Subject} (to {to}){row.Substring(line.Subject.Length)}" : $"(to {to}) {row}";
            return rows.Take(rows.Count - 1).Concat(new[] { marked }).ToList();
        }

        public Line Read(string row)
        {
            string to;
            row = Words.Unaddressed(row, out to);
            var speech = Speech.Match(row);
            var who = speech.Groups[1].Value;
            if (speech.Success && (Words.Split(who).Count <= 2 || IsName(who)))
                return new Line { Subject = who, Text = speech.Groups[2].Value, To = to, Spoken = true };
            row = row.Trim('[', ']');
            var opening = Opening.Match(row);
            if (Lists("openers", opening.Groups[1].Value) || Participle.IsMatch(row)) row = row.Substring(opening.Length);
            var parts = Words.Split(Aside.Replace(row, "$1 "));
            var verb = VerbPosition(parts);
            return new Line { Subject = string.Join(" ", parts.Take(verb)), Text = string.Join(" ", parts.Skip(verb)), To = to };
        }

        /// <summary>The answer to a question's `exact`, or null if it turns out to name nobody.</summary>
        public bool? Answer(Fields exact, List<string> rows, List<Line> lines)
        {
            var kind = exact.Text("kind");
            if (kind == "subject")
            {
                var said = Words.Subjects(string.Join("\n", rows.Skip(rows.Count - 2)));
                return exact.Items<List<object>>("phrases").Any(stems => stems.Cast<string>().All(said.Contains));
            }
            var spellings = exact.Items<string>("spellings");
            Func<string, bool> isIn = text => spellings.Any(word => Mentions(text, word, false));
            Func<Line, bool> by = line => spellings.Any(word => Mentions(line.Subject, word, true));
            if (kind == "word")
                return lines.Skip(lines.Count - (int)lists.Number("recent_lines")).Any(line => isIn(Words.Folded(Words.Points(line.Text))));
            if (!IsName(exact.Text("who")) && !lines.Any(line => line.Subject == exact.Text("who"))) return null;
            if (kind == "took_part") return lines.Any(by);
            if (kind == "present") return lines.Any(line => by(line) || isIn(line.To) || (!line.Spoken && isIn(line.Text)));
            var last = lines.Skip(lines.Count - 1);
            return kind == "acted_last" ? last.Any(by) : last.Any(line => (isIn(line.Text) || isIn(line.To)) && !by(line));
        }

        /// <summary>Whether a word stands whole in the text. With `own`, "Odo's cat" is not Odo.</summary>
        bool Mentions(string text, string word, bool own)
        {
            for (var at = text.IndexOf(word, StringComparison.Ordinal); at >= 0; at = text.IndexOf(word, at + 1, StringComparison.Ordinal))
            {
                // Two units, since a letter may take two.
                var before = Words.Points(text.Substring(Math.Max(0, at - 2), Math.Min(at, 2)));
                var after = text.Substring(at + word.Length, Math.Min(2, text.Length - at - word.Length));
                var inAWord = before.Skip(before.Count - 1).Concat(Words.Points(after).Take(1)).Any(Words.IsWord);
                if (!inAWord && !(own && IsPossessive(after))) return true;
            }
            return false;
        }

        static bool IsPossessive(string word) => word.EndsWith("'s", StringComparison.Ordinal) || word.EndsWith("’s", StringComparison.Ordinal);

        bool Lists(string list, string word) => ((List<object>)lists[list]).Contains(word);

        bool IsName(string text)
        {
            var parts = Words.Split(text).FindAll(word => !Lists("name_links", word));
            return parts.Count > 0 && !parts.Any(Words.IsSmall);
        }

        int VerbPosition(List<string> parts)
        {
            var inNounPhrase = false;
            for (var at = 0; at < Math.Min(parts.Count, 10); at++)
            {
                var word = parts[at];
                if (Lists("articles", Words.Folded(Words.Points(word))) || IsPossessive(word)) inNounPhrase = true;
                else if (at == 0 || Lists("name_links", word)) continue;
                else if (!Words.IsSmall(word)) inNounPhrase = false;
                else if (inNounPhrase && !Lists("plain_verbs", word))
                    inNounPhrase = lists.Items<string>("adjective_endings").Any(ending => word.EndsWith(ending, StringComparison.Ordinal));
                else return at;
            }
            return 0;
        }
    }

    /// <summary>A character's lines, indexed by their words: storyc_runtime/recall.py.</summary>
    sealed class Memory
    {
        readonly List<Fields> lines;
        readonly Words words;
        readonly Fields settings;
        readonly List<string> texts = new List<string>();
        readonly List<double> weights = new List<double>();
        readonly Dictionary<string, List<int>> rowsWith = new Dictionary<string, List<int>>();

        /// <summary>A number for each row, and the order in which the rows were found.</summary>
        sealed class Tally
        {
            public readonly List<int> Rows = new List<int>();
            readonly Dictionary<int, double> values = new Dictionary<int, double>();

            public double this[int row]
            {
                get { return values.ContainsKey(row) ? values[row] : 0; }
                set
                {
                    if (!values.ContainsKey(row)) Rows.Add(row);
                    values[row] = value;
                }
            }
        }

        public Memory(List<Fields> lines, Words words, Fields settings)
        {
            this.lines = lines;
            this.words = words;
            this.settings = settings;
            for (var row = 0; row < lines.Count; row++)
            {
                var heard = lines[row].Text("kind") == "hears";
                texts.Add(heard ? words.Speech(lines[row].Text("text")) : lines[row].Text("text"));
                var stems = words.Subjects(texts[row]);
                foreach (var stem in stems)
                {
                    if (!rowsWith.ContainsKey(stem)) rowsWith[stem] = new List<int>();
                    rowsWith[stem].Add(row);
                }
                weights.Add(Math.Pow(1 + stems.Count, 0.1) / 1.2 * (heard ? settings.Number("heard_weight") : 1));
            }
        }

        /// <summary>The few lines that bear on the turn, in the story's order.</summary>
        public List<Fields> Recall(List<string> newest, string name, Turn turn)
        {
            var said = newest.Select(row => words.Speech(row)).Reverse().ToList();
            var asks = said.Count > 0 && words.IsQuestion(said[0]);
            var scores = Scores(said, name, asks);
            var least = settings.Number(asks ? "least_for_a_question" : "least");
            var room = settings.Number(asks ? "characters_for_a_question" : "characters");
            room = Math.Max(settings.Number("characters"), room - 6 * said.Skip(1).Sum(text => Words.Size(text)));

            var found = new List<int>();
            // This sort is stable, so equal scores keep the order in which they were found.
            foreach (var row in scores.Rows.Where(each => scores[each] >= least).OrderByDescending(each => scores[each]))
            {
                var line = lines[row];
                var later = line.Number("chapter") > turn.Chapter;
                var length = Words.Size(line.Text("text")) + Words.Size(name);
                if (later || length > room || said.Contains(texts[row]) || !line.Items<List<object>>("when").All(turn.Compares)) continue;
                found.Add(row);
                room -= length;
            }
            return found.OrderBy(row => row).Select(row => lines[row]).ToList();
        }

        Tally Scores(List<string> said, string name, bool asks)
        {
            var recency = settings.Items<double>("recency");
            var seen = new HashSet<string>(words.Subjects(name));
            var scores = new Tally();
            for (var age = 0; age < Math.Min(said.Count, recency.Count); age++)
            {
                var query = Words.TextOf(Words.Points(said[age]).Take((int)settings.Number("longest_query")));
                foreach (var stem in words.Subjects(query).Where(seen.Add))
                {
                    var shares = Around(stem, asks && recency[age] == 1 ? words.Kin(stem) : new List<string>());
                    foreach (var row in shares.Rows) scores[row] += recency[age] * shares[row] * weights[row];
                }
            }
            return scores;
        }

        /// <summary>How far each row bears on a word, by its rarity and its nearness.</summary>
        Tally Around(string stem, List<string> kin)
        {
            var nearby = settings.Items<double>("nearby");
            var most = Math.Log(lines.Count + 20);
            var found = new Tally();
            foreach (var each in new[] { stem }.Concat(kin))
            {
                List<int> rows;
                if (!rowsWith.TryGetValue(each, out rows) || rows.Count > settings.Number("commonest")) continue;
                var weight = (1 - Math.Log(rows.Count) / most) * (each == stem ? 1 : settings.Number("kin_weight"));
                var reach = each == stem ? nearby.Count : 1;
                for (var step = 1 - reach; step < reach; step++)
                {
                    var share = weight * nearby[Math.Abs(step)];
                    foreach (var row in rows)
                    {
                        var near = row + step;
                        if (near >= 0 && near < lines.Count && share > found[near]) found[near] = share;
                    }
                }
            }
            return found;
        }
    }

    /// <summary>The messages for the playing model: storyc_runtime/prompt.py.</summary>
    sealed class Prompt
    {
        readonly string name;
        readonly Words words;
        readonly Fields settings, wording;

        public Prompt(string name, Words words, Fields settings)
        {
            this.name = name;
            this.words = words;
            this.settings = settings;
            wording = settings.Part("wording");
        }

        public List<Message> Messages(
            IEnumerable<string> background, IEnumerable<string> now, List<List<string>> examples, List<Fields> recalled, List<string> newest)
        {
            var replies = examples.Select(lines => words.Speech(lines.Last())).ToList();
            var kept = Fitting(examples, replies, recalled);
            var usual = words.UsualLength(replies);
            var length = usual > 0 ? wording.Text("length").Replace("{words}", usual.ToString()) : "";
            var manner = kept.Count > 0 ? wording.Text("manner").Replace("{length}", length) : "";
            var system = Joined(
                "\n\n",
                Said(wording.Text("role")),
                Part("background", background.Select(Item)),
                Part("examples", kept.Select(lines => string.Join(" → ", lines.Select(Line)))),
                Part("recalled", recalled.Select(Remembered)),
                Part("now", now.Select(Item)),
                Said(Joined(" ", manner, wording.Text("no_answer"))));
            var user = Joined("\n\n", string.Join("\n", newest.Select(Line)), Said(wording.Text("ask")));
            return new List<Message> { new Message { role = "system", content = system }, new Message { role = "user", content = user } };
        }

        /// <summary>Recalled lines show the voice too, so the last examples make room for them.</summary>
        List<List<string>> Fitting(List<List<string>> examples, List<string> replies, List<Fields> recalled)
        {
            var room = settings.Number("quoted_characters") - recalled.Sum(line => Words.Size(line.Text("text")) + Words.Size(name));
            var kept = new List<List<string>>();
            for (var at = 0; at < examples.Count; at++)
            {
                if (recalled.Any(line => line.Text("text").Contains(replies[at]))) continue;
                room -= examples[at].Sum(row => Words.Size(row));
                if (room >= 0 || recalled.Count == 0 || kept.Count < settings.Number("fewest_examples")) kept.Add(examples[at]);
            }
            return kept;
        }

        static string Joined(string gap, params string[] parts) => string.Join(gap, parts.Where(part => part != ""));

        string Said(string template) => template.Replace("{name}", words.OneLine(name));

        string Item(string statement) => "- " + words.OneLine(statement);

        string Part(string heading, IEnumerable<string> rows)
        {
            var body = string.Join("\n", rows);
            return body == "" ? "" : Said(wording.Text(heading)) + "\n" + body;
        }

        string Line(string row)
        {
            string who, to;
            var text = words.Speech(row, out who, out to);
            return (who == "" ? "Narration" : who) + (to == "" ? "" : $" (to {to})") + ": " + Quoted(text);
        }

        string Remembered(Fields line) =>
            line.Text("kind") == "hears"
                ? Line(line.Text("text"))
                : Said(settings.Part("leads").Text(line.Text("kind"))) + " " + Quoted(line.Text("text"));

        /// <summary>Text as a JSON string on one line, which nothing inside it can end.</summary>
        public static string Quoted(string text)
        {
            var row = Words.Points(text);
            var result = new StringBuilder("\"");
            for (var at = 0; at < row.Count; at++)
            {
                var point = row[at];
                var escape = point < 0x80 && point != '/' ? Json.Escaped.IndexOf((char)point) : -1;
                var control = point < 0x20 || (point >= 0x7f && point <= 0x9f) || point == 0x2028 || point == 0x2029;
                // Local servers obey control tokens such as <|im_end|> and [INST] even inside a message.
                var token = point == '<' || (point == '[' && IsTag(row, at + 1));
                var half = point >= 0xd800 && point <= 0xdfff;
                if (escape >= 0) result.Append('\\').Append(Json.Escapes[escape]);
                else result.Append(control || token || half ? "\\u" + point.ToString("x4") : Words.TextOf(point));
            }
            return result.Append('"').ToString();
        }

        static bool IsTag(List<int> row, int at)
        {
            var start = at < row.Count && row[at] == '/' ? at + 1 : at;
            var end = start;
            while (end < row.Count && (row[end] == '_' || (row[end] >= 'A' && row[end] <= 'Z'))) end++;
            return end - start >= 4 && end < row.Count && row[end] == ']';
        }
    }

    /// <summary>JSON as dictionaries, lists, strings, doubles, booleans and null. Unity's own reader has no dictionaries.</summary>
    public static class Json
    {
        internal const string Escapes = "\"\\/bfnrt";
        internal const string Escaped = "\"\\/\b\f\n\r\t";
        // Far deeper than Python nests a module, and far from the end of the stack.
        const int Deepest = 500;

        public static object Read(string text)
        {
            text = (text ?? "").TrimStart('\ufeff');
            var at = 0;
            var value = ReadValue(text, ref at, 0);
            SkipSpace(text, ref at);
            if (at < text.Length) throw Broken(text, at);
            return value;
        }

        static object ReadValue(string text, ref int at, int depth)
        {
            if (depth > Deepest) throw Broken(text, at);
            if (Takes(text, ref at, "{"))
            {
                var fields = new Fields();
                while (!Takes(text, ref at, "}"))
                {
                    if (fields.Count > 0) Expect(text, ref at, ",");
                    Expect(text, ref at, "\"");
                    var key = ReadString(text, ref at);
                    Expect(text, ref at, ":");
                    fields[key] = ReadValue(text, ref at, depth + 1);
                }
                return fields;
            }
            if (Takes(text, ref at, "["))
            {
                var items = new List<object>();
                while (!Takes(text, ref at, "]"))
                {
                    if (items.Count > 0) Expect(text, ref at, ",");
                    items.Add(ReadValue(text, ref at, depth + 1));
                }
                return items;
            }
            if (Takes(text, ref at, "\"")) return ReadString(text, ref at);
            if (Takes(text, ref at, "true")) return true;
            if (Takes(text, ref at, "false")) return false;
            if (Takes(text, ref at, "null")) return null;
            var start = at;
            while (at < text.Length && "+-.0123456789Ee".IndexOf(text[at]) >= 0) at++;
            double number;
            if (double.TryParse(text.Substring(start, at - start), NumberStyles.Float, CultureInfo.InvariantCulture, out number)) return number;
            throw Broken(text, start);
        }

        static string ReadString(string text, ref int at)
        {
            var result = new StringBuilder();
            for (; at < text.Length && text[at] != '"'; at++)
            {
                ushort unit;
                if (text[at] != '\\') result.Append(text[at]);
                else if (++at < text.Length && Escapes.IndexOf(text[at]) >= 0) result.Append(Escaped[Escapes.IndexOf(text[at])]);
                else if (at + 4 < text.Length && text[at] == 'u'
                    && ushort.TryParse(text.Substring(at + 1, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out unit))
                {
                    result.Append((char)unit);
                    at += 4;
                }
                else throw Broken(text, at);
            }
            Expect(text, ref at, "\"");
            return result.ToString();
        }

        static void SkipSpace(string text, ref int at)
        {
            while (at < text.Length && text[at] <= ' ') at++;
        }

        static bool Takes(string text, ref int at, string token)
        {
            SkipSpace(text, ref at);
            if (at >= text.Length || text[at] != token[0] || string.CompareOrdinal(text, at, token, 0, token.Length) != 0) return false;
            at += token.Length;
            return true;
        }

        static void Expect(string text, ref int at, string token)
        {
            if (!Takes(text, ref at, token)) throw Broken(text, at);
        }

        static StorycException Broken(string text, int at) =>
            new StorycException($"Line {1 + text.Take(at).Count(each => each == '\n')} is not JSON. Run `storyc export --format json` again.");

        internal static object Get(this Fields fields, string key)
        {
            object value;
            return fields.TryGetValue(key, out value) ? value : null;
        }

        internal static string Text(this Fields fields, string key) => (string)fields.Get(key);

        internal static double Number(this Fields fields, string key) => Convert.ToDouble(fields[key]);

        internal static Fields Part(this Fields fields, string key) => (Fields)fields.Get(key);

        /// <summary>A list's items, or none if the field is absent.</summary>
        internal static List<T> Items<T>(this Fields fields, string key) =>
            ((List<object>)fields.Get(key))?.ConvertAll(each => (T)each) ?? new List<T>();

        internal static string KindOf(object value)
        {
            var code = value is Enum ? TypeCode.Object : Convert.GetTypeCode(value);
            if (code >= TypeCode.SByte && code <= TypeCode.Decimal) return double.IsNaN(Convert.ToDouble(value)) ? null : "number";
            return value is bool ? "boolean" : value is string ? "string" : null;
        }

        internal static string Shown(object value)
        {
            var text = value is string ? Prompt.Quoted((string)value) : Convert.ToString(value ?? "null", CultureInfo.InvariantCulture);
            return text.Substring(0, Math.Min(text.Length, 80));
        }
    }
}
