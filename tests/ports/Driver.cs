// Usage: mono Driver.exe CASES RESULTS. See cases.py.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Storyc;
using Fields = System.Collections.Generic.Dictionary<string, object>;

static class Driver
{
    static void Main(string[] paths)
    {
        // A player's own language must change nothing: here 2.5 is 2,5, and I is no capital i.
        CultureInfo.CurrentCulture = new CultureInfo("tr-TR");
        var rows = File.ReadAllLines(paths[0]);
        var runtime = Json.Read(rows[0]);
        File.WriteAllLines(paths[1], rows.Skip(1).Select(row =>
        {
            var each = (Fields)Json.Read(row);
            var export = each.Part("export");
            export["runtime"] = runtime;
            var character = new Lazy<Character>(() => new Character(export));
            return Written(each.Items<Fields>("calls").Select(call => ResultOf(character, call)));
        }));
    }

    static Fields ResultOf(Lazy<Character> character, Fields call)
    {
        var given = call.Part("options");
        var options = new Options
        {
            State = given.Text("state"),
            Chapter = (int?)(double?)given.Get("chapter"),
            Variables = (Fields)given.Get("variables"),
            Seed = given.Get("seed") is double ? (long)given.Number("seed") : given.Get("seed"),
            To = given.Text("to"),
            Facts = ((Fields)given.Get("facts"))?.ToDictionary(fact => fact.Key, fact => (bool?)fact.Value),
        };
        if (call.ContainsKey("answers")) options.Checker = (scene, question) => (bool?)call.Part("answers").Get(question);
        try
        {
            if (!call.ContainsKey("scene"))
            {
                var step = character.Value.Advance(call["saved"], call.Text("action"), options);
                return new Fields { ["saved"] = step.Saved, ["state"] = step.State, ["open"] = step.Open };
            }
            var guidance = character.Value.Guide(call.Text("scene"), options);
            var messages = guidance.Messages.Select(each => new Fields { ["role"] = each.role, ["content"] = each.content });
            return new Fields
            {
                ["statements"] = guidance.Statements,
                ["open"] = guidance.Open,
                ["messages"] = messages,
                ["unmatched_facts"] = guidance.UnmatchedFacts,
            };
        }
        catch (StorycException)
        {
            return new Fields { ["error"] = true };
        }
    }

    static string Written(object value)
    {
        if (value is string) return '"' + Regex.Replace((string)value, "[\0-\x1f\"\\\\]", found => $"\\u{(int)found.Value[0]:x4}") + '"';
        if (value is Fields) return "{" + string.Join(",", ((Fields)value).Select(each => Written(each.Key) + ":" + Written(each.Value))) + "}";
        if (value is IEnumerable) return "[" + string.Join(",", ((IEnumerable)value).Cast<object>().Select(Written)) + "]";
        return Convert.ToString(value, CultureInfo.InvariantCulture).ToLowerInvariant();
    }
}
