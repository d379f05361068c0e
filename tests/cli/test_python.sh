run_json 0 annotate "$EXAMPLES/classifier.onnx" --python net.py -o net.onnx
holds '.models[0] | .weights == "net.safetensors" and .pytorch.with_call == .pytorch.nodes'
cp net.py out
says 'self.stem = nn.Conv2d(3, 8, 3, stride=2)'
grep -aq '"stem.weight":{"dtype":"F32","shape":\[8,3,3,3\]' net.safetensors || fail "the weight is not in the header"
grep -aq '"0.1:stem.weight":"stem_weight"' net.safetensors || fail "the header lacks the key of release 0.1.0"

# The manual shows this module whole.
run 0 annotate "$EXAMPLES/encoder.onnx" --python encoder.py
sed -n '/^"""Written by/,/^```/p' "$ROOT/docs/pytorch.md" | sed '$d' | cmp - encoder.py || fail "docs/pytorch.md is stale"

cat >flow.onnxtxt <<'END'
<ir_version: 10, opset_import: ["": 18, "local": 1]>
g (bool c, int64 n, float[4,2] "class", seq(float[2]) list) => (float[4,2] y, float[?,4,2] all, float[4,2] sums, seq(float[2]) negated)
<float[2] "import os; x" = {1, 2}> {
    a = local.Leak<slope = 0.5>(class)
    b = local.Leak<slope = 0.25>(a)
    y = If(c) <then_branch = yes () => (t) { t = Add(b, "import os; x") }, else_branch = no () => (e) { e = Neg(b) }>
    last, all = Loop(n, "", y) <body = step (int64 i, bool go, float[4,2] v) => (on, w, s) { on = Identity(go)  w = Neg(v)  s = Abs(v) }>
    total, sums = Scan("import os; x", last) <num_scan_inputs = 1, scan_input_directions = [1],
        body = add (float[2] sum, float[2] row) => (next, each) { next = Add(sum, row)  each = Identity(next) }>
    negated = SequenceMap(list) <body = one (float[2] item) => (minus) { minus = Neg(item) }>
}
<domain: "local", opset_import: ["": 18]>
Leak <slope> (v) => (r) { r = LeakyRelu<alpha: float = @slope>(v) }
END
run 0 annotate flow.onnxtxt --python flow.py -o flow.onnx
cp flow.py out
for part in 'self, c: Tensor, n: Tensor, class_1: Tensor, list_1: list[Tensor]' 'negative_slope=0.5' 'negative_slope=0.25' \
    'if c:' 'for _ in range(n):' 'y = x + self.weight' '.unbind(0)[::-1]:' ' in list_1:'; do
    says "$part"
done
never_says "import os"
# Inlining the function for the module leaves the annotated model alone.
run 0 annotate flow.onnxtxt -o plain.onnx
cmp flow.onnx plain.onnx

# PyTorch refuses running statistics that are parameters, by whichever way they reach their node.
cat >norm.onnxtxt <<'END'
<ir_version: 10, opset_import: ["": 18, "local": 1]>
g (float[3,2] x) => (float[3,2] y) <float[2] scale = {1, 2}, float[2] mean = {0, 1}, float[2] var = {2, 3}> {
    copy = Identity(mean)
    y = local.Norm(x, scale, copy, var)
}
<domain: "local", opset_import: ["": 18]>
Norm (x, s, m, v) => (y) { y = BatchNormalization(x, s, s, m, v) }
END
run 0 annotate norm.onnxtxt --python norm.py
cp norm.py out
says 'self.weight = nn.Parameter('
says 'self.register_buffer("input_mean"'
says 'self.register_buffer("input_var"'

# A call with a lambda becomes a function, to which one value may be passed twice.
model wide.onnxtxt 21 'g (uint32[3] x, int64[3] i) => (y) <uint32[3] u = {7, 8, 9}> {
    t = ScatterElements(x, i, x)  y = ScatterElements(t, i, u) }'
run 0 annotate wide.onnxtxt --python wide.py
cp wide.py out
says 'def scatter_elements(data: Tensor, indices: Tensor, updates: Tensor) -> Tensor:'
says 'scatter_elements(x, i, x)'
never_says lambda

model list.onnxtxt 18 "g () => (int64[70] y) { y = Constant<value_ints = [$(seq -s, 70)]>() }"
run 0 annotate list.onnxtxt --python list.py
grep -aq '"y":{"dtype":"I64","shape":\[70\],"data_offsets":\[0,560\]' list.safetensors || fail "the list is not stored"

model strings.onnxtxt 20 'g (string[2] x) => (string[2] y) { y = StringConcat(x, x) }'
run 1 annotate strings.onnxtxt --python strings.py -o strings.onnx
says "StringConcat has no PyTorch call"
absent strings.py
absent strings.safetensors
absent strings.onnx
cat >unknown.onnxtxt <<'END'
<ir_version: 10, opset_import: ["": 18, "vendor": 1]>
g (float[2] q) => (float[2] y) { y = vendor.Turn(q) }
END
run 1 annotate unknown.onnxtxt --python unknown.py
says "Turn has no PyTorch call"
run 2 annotate flow.onnxtxt --python kept.py -o nowhere/out.onnx
absent kept.py
run 2 annotate flow.onnxtxt --python flow.txt

"$ROOT/scripts/pytorch-table" onnxvet | cmp - "$ROOT/docs/pytorch-table.md" || fail "docs/pytorch-table.md is stale"

# Before IR version 4, a subgraph lists its weights as inputs.
cat >listed.onnxtxt <<'END'
<ir_version: 3, opset_import: ["": 9]>
g (float[2] s, float[3,2] x) => (float[2] y) {
    y = Scan(s, x) <num_scan_inputs = 1, body = b (float[2] p, float[2] q, float[1] w = {2}) => (float[2] r) { m = Mul(q, w)  r = Add(p, m) }>
}
END
run 0 annotate listed.onnxtxt --python listed.py
cp listed.py out
says ' in x.unbind(0):'
says ' * self.w'
