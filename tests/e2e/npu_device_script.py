"""Run by `cairn run`: seeded views, copies and fills must give on `npu` what they give on the CPU."""

import random

import torch

DTYPES = [torch.float32, torch.float16, torch.bfloat16, torch.int32, torch.int64, torch.uint8, torch.bool]
VIEWS = [
    lambda x: x,
    lambda x: x.transpose(0, 2),
    lambda x: x[1:, ::2],
    lambda x: x[..., -1],
    lambda x: x.unfold(2, 2, 1)[..., 0],
    lambda x: x[:0],
    lambda x: x[0, 0, 0],
]

random.seed(1)
torch.manual_seed(1)
for _ in range(200):
    dtype, other = random.choices(DTYPES, k=2)
    view = random.choice(VIEWS)
    host = (torch.rand([random.randint(2, 5) for _ in range(3)]) * 9).to(dtype)
    device = host.npu()
    assert device.is_npu
    assert torch.equal(view(device).cpu(), view(host))
    assert torch.equal(view(host).npu().to(other).contiguous().cpu(), view(host).to(other))
    assert torch.equal(view(device).to("cpu", other), view(host).to(other))

    source = (torch.rand(view(host).shape) * 9).to(other)
    change = random.choice([lambda x, y: x.copy_(y), lambda x, y: x.copy_(y.cpu()), lambda x, y: x.fill_(3)])
    change(view(host), source)
    change(view(device), source.npu())
    assert torch.equal(device.cpu(), host)

x = torch.randn(4, 8, device="npu")
assert torch.equal(torch.softmax(x @ x.T, -1).cpu(), torch.softmax(x.cpu() @ x.cpu().T, -1))
assert torch.arange(4, device="npu").resize_(6)[:4].tolist() == [0, 1, 2, 3]
assert torch.npu.get_device_name(0) == "Ascend910B2"
assert torch.npu.get_device_properties(0).vector_core_num == 48
print("all agree")
