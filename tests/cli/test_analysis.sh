model net.onnxtxt 18 'g (float[n,3,8,8] x) => (float[n,4] y, int64[4,?] found) <float[4,3,1,1] w = {1,1,1,1,1,1,1,1,1,1,1,1},
    float[4] c = {1,1,1,1}, int64[3] shape = {0, 64, 4}, int64[1] axes = {1}> {
    ["/stem/Conv"] conv = Conv(x, w)
    norm = BatchNormalization(conv, c, c, c, c)
    relu = Relu(norm)
    turned = Transpose<perm = [0, 2, 3, 1]>(relu)
    flat = Reshape(turned, shape)
    gate = Sigmoid(flat)
    gated = Mul(flat, gate)
    y = ReduceMean<keepdims = 0>(gated, axes)
    found = NonZero(x)
}'
run_json 0 inspect net.onnxtxt --dim n=2
holds '.models[0].nodes[0] | .loops == {"parallel": 4, "reduction": 1, "window": 2} and .macs == 1536'
holds '.models[0].nodes[0].loop_extents == {"parallel": [2, 8, 8, 4], "reduction": [3], "window": [1, 1]}'
holds '.models[0].cost | .macs == 1536 and .by_module == [{"name": "stem", "count": 1, "macs": 1536}]'
holds '.models[0].fusions == [{"kind": "conv+batchnorm+activation", "nodes": [0, 1, 2], "saved_bytes": 8192},
                              {"kind": "activation+elementwise+reduce", "nodes": [5, 6, 7], "saved_bytes": 8192}]'
holds '.models[0].memory | [.buffers[].reuses] == [null, "conv", "norm", null, "turned", null, "flat", null]
       and .arena_bytes == 4096 and .peak_live_bytes == 4096 and .peak_node_index == 3 and .unshared_bytes == 14368
       and .unplanned == ["found"] and .forced_copies == [{"node_index": 4, "value": "turned"}]'
run 0 inspect net.onnxtxt --dim n=2
says "found: no size is known before the model runs"
says "1.5 KiB  the inputs"
run 0 inspect net.onnxtxt
says "Multiply-adds  768*n"
says "needs --dim n=N"

# Each call of a function counts at its own sizes.
cat >calls.onnxtxt <<'END'
<ir_version: 10, opset_import: ["": 18, "local": 1]>
g (float[2,2] a, float[3,3] b) => (float[2,2] x, float[3,3] y) { x = local.Square(a)  y = local.Square(b) }
<domain: "local", opset_import: ["": 18]>
Square (m) => (s) { s = MatMul(m, m) }
END
run_json 0 inspect calls.onnxtxt
holds '[.models[0].nodes[:2][].macs] == [8, 27]'

# What cannot be counted is named, and is never a sure 0.
cat >open.onnxtxt <<'END'
<ir_version: 10, opset_import: ["": 18, "com.microsoft": 1, "acme": 1]>
g (float[4,4] x, int64 n, bool c, float[4,3] routes, float[3,8,4] up, float[3,4,8] down)
    => (float[4,4] a, float[4,4] b, float[4,4] d, float[4,4] e, float[4,4] f) {
    a = Loop(n, "", x) <body = step (int64 i, bool go, float[4,4] v) => (on, w) { on = Identity(go)  w = MatMul(v, x) }>
    b = If(c) <then_branch = yes () => (float[4,4] t) { t = acme.Secret(x) }, else_branch = no () => (u) { u = Neg(x) }>
    d = If(c) <then_branch = yes () => (t) { s = ReduceSum(x)  t = Add(x, s) }, else_branch = no () => (u) { u = Neg(x) }>
    e = com.microsoft.MoE<k = 2>(x, routes, up, "", down)
    f = com.microsoft.CDist(x, x)
}
END
run_json 0 inspect open.onnxtxt
holds '[.models[0].nodes[] | select(.graph == "") | .macs] == [null, null, 0, 512, null]'
run 0 inspect open.onnxtxt
says "at least 512; 3 nodes not counted"
says "(Loop): 64 each time that it runs a subgraph"
says "(If): its subgraph cannot be counted"
says "the values within subgraphs and functions"
model part.onnxtxt 18 'g (float[n,4] x, float[4,4] w, bool c) => (float[n,4] y) { p = MatMul(x, w)
    y = If(c) <then_branch = yes () => (t) { t = MatMul(p, w) }, else_branch = no () => (e) { e = Neg(p) }> }'
run 0 inspect part.onnxtxt
says "at least 16*n; 1 node not counted"
says "up to 16*n each time"

run 0 inspect net.onnxtxt --format dot
says 'n0 -> n1 [label=" conv\l float[n,4,8,8]\l"]'
says 'label="conv+batchnorm+activation"'
run 1 inspect "$EXAMPLES/broken.onnx" --format dot
says 'Gelu\nnode_gelu\noperator/too-new", fillcolor'
grep -q "failed, 3 errors" err || fail "standard error does not say why it fails"
run 0 inspect net.onnxtxt --dim n=2 --format html
sed -n '/<script id="data"/,/<\/script>/p' out | sed '1d;$d' >data.json
mv data.json out
holds '.arena == 4096 and (.nodes | length) == 9 and .nodes[0][7] == "torch.nn.Conv2d"'
holds '[.nodes[:3][][6]] == ["conv+batchnorm+activation", "with #0", "with #0"]'
